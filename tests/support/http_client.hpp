#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "tests/support/socket.hpp"

namespace hamlet::test {

struct Response {
  int status = 0;
  std::string head;
  std::string body;

  /// Returns the value of header field `name`, which is case-sensitive, or "".
  std::string get_field(std::string_view name) const;

  nlohmann::json parse_json() const;
  std::vector<nlohmann::json> parse_json_lines() const;

  /// Returns whether this is a problem document with `expected_status` whose detail contains
  /// `expected_text`.
  bool is_problem(int expected_status, std::string_view expected_text) const;

  /// The same, and its code must be `expected_code`.
  bool is_problem(int expected_status, std::string_view expected_code,
                  std::string_view expected_text) const;
};

/// Header lines for the `fields` parameters below.
inline constexpr std::string_view mail_content_type = "Content-Type: message/rfc822\r\n";
inline constexpr std::string_view json_content_type = "Content-Type: application/json\r\n";

/// Returns the request line and header.
std::string format_request_head(std::string_view method, std::string_view target,
                                std::size_t body_bytes, std::string_view fields = "");

/// One keep-alive connection.
class HttpClient : public Socket {
 public:
  explicit HttpClient(std::uint16_t port, int max_segment_bytes = 0)
      : Socket(port, max_segment_bytes) {}

  Response request(std::string_view method, std::string_view target, std::string_view body = "",
                   std::string_view fields = "");
  Response get(std::string_view target) { return request("GET", target); }
  Response post(std::string_view target, std::string_view body,
                std::string_view fields = mail_content_type) {
    return request("POST", target, body, fields);
  }

  Response read_head();
  Response read_response();
};

}  // namespace hamlet::test
