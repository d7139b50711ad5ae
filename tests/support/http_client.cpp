#include "tests/support/http_client.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"

namespace hamlet::test {

std::string Response::get_field(std::string_view name) const {
  const std::string start = format_text("\r\n{}: ", name);
  const std::size_t offset = head.find(start);
  if (offset == std::string::npos) return "";
  std::string_view rest = std::string_view(head).substr(offset + start.size());
  return std::string(ascii::take_until(rest, '\r'));
}

nlohmann::json Response::parse_json() const { return nlohmann::json::parse(body); }

std::vector<nlohmann::json> Response::parse_json_lines() const {
  std::vector<nlohmann::json> lines;
  for (std::string_view rest = body; !rest.empty();) {
    lines.push_back(nlohmann::json::parse(ascii::take_until(rest, '\n')));
  }
  return lines;
}

bool Response::is_problem(int expected_status, std::string_view expected_text) const {
  const bool matches = status == expected_status &&
                       get_field("Content-Type") == "application/problem+json" &&
                       parse_json()["status"] == status &&
                       parse_json()["detail"].get<std::string>().contains(expected_text);
  if (!matches) MESSAGE(head, body.substr(0, 1000));
  return matches;
}

bool Response::is_problem(int expected_status, std::string_view expected_code,
                          std::string_view expected_text) const {
  if (!is_problem(expected_status, expected_text)) return false;
  const bool matches = parse_json()["code"].get<std::string>() == expected_code;
  if (!matches) MESSAGE(body);
  return matches;
}

std::string format_request_head(std::string_view method, std::string_view target,
                                std::size_t body_bytes, std::string_view fields) {
  return format_text("{} {} HTTP/1.1\r\n{}{}Content-Length: {}\r\n\r\n", method, target,
                     fields.starts_with("Host:") ? "" : "Host: localhost\r\n", fields, body_bytes);
}

Response HttpClient::request(std::string_view method, std::string_view target,
                             std::string_view body, std::string_view fields) {
  send(format_request_head(method, target, body.size(), fields));
  send(body);
  return method == "HEAD" ? read_head() : read_response();
}

Response HttpClient::read_head() {
  Response response;
  response.head = read_until("\r\n\r\n");
  response.status = std::stoi(response.head.substr(response.head.find(' ')));
  return response;
}

Response HttpClient::read_response() {
  Response response = read_head();
  if (const std::string length = response.get_field("Content-Length"); !length.empty()) {
    response.body = read(std::stoul(length));
  } else if (response.get_field("Transfer-Encoding") == "chunked") {
    for (std::size_t size = 1; size > 0; read_until("\r\n")) {
      size = std::stoul(read_until("\r\n"), nullptr, 16);
      response.body += read(size);
    }
  } else {
    response.body = read_to_end();
  }
  return response;
}

}  // namespace hamlet::test
