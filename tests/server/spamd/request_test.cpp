#include "server/spamd/request.hpp"

#include <random>
#include <string>
#include <utility>
#include <vector>

#include <doctest/doctest.h>

#include "tests/support/errors.hpp"

namespace hamlet::spamd {
namespace {

constexpr std::string_view spamc_request =
    "PROCESS SPAMC/1.5\r\nUser: ann\r\nCompress: zlib\r\nContent-length: 12\r\n\r\n";

Request parse_tell(const std::string& headers) {
  return parse_request("TELL SPAMC/1.5\r\nContent-length: 1\r\n" + headers + "\r\n").value();
}

TEST_CASE("spamd parse_request: parses a request from spamc") {
  const Request request = parse_request(std::string(spamc_request) + "User: body\r\n").value();
  CHECK(request.command == Command::process);
  CHECK(request.minor_version == 5);
  CHECK(request.user == "ann");
  CHECK(request.compressed);
  CHECK(request.content_length == 12);
  CHECK(request.head_bytes == spamc_request.size());
}

TEST_CASE("spamd parse_request: returns nullopt for an incomplete head") {
  for (std::size_t length = 0; length < spamc_request.size(); ++length) {
    CHECK_FALSE(parse_request(spamc_request.substr(0, length)));
  }
}

TEST_CASE("spamd parse_request: accepts bare LF and any case and unknown headers") {
  const Request request =
      parse_request("REPORT_IFSPAM SPAMC/1.3\nCONTENT-LENGTH:7 \nQueue-Id: 1\n\n").value();
  CHECK(request.command == Command::report_ifspam);
  CHECK(request.content_length == 7);
  CHECK_FALSE(request.user);
}

TEST_CASE("spamd parse_request: PING and SKIP need no empty line") {
  CHECK(parse_request("PING SPAMC/1.2\r\n").value().command == Command::ping);
  CHECK(parse_request("SKIP SPAMC/1.2\r\n").value().command == Command::skip);
}

TEST_CASE("spamd parse_request: TELL applies only to the local database") {
  CHECK(parse_tell("Message-class: spam\r\nSet: local\r\n").learn == Label::spam);
  CHECK(parse_tell("Message-class: Spam\r\nSet: remote, local\r\n").learn == Label::spam);
  CHECK(parse_tell("Remove: local\r\n").forget);

  const Request revoke = parse_tell("Message-class: ham\r\nSet: local\r\nRemove: remote\r\n");
  CHECK(revoke.learn == Label::ham);
  CHECK_FALSE(revoke.forget);
  CHECK_FALSE(parse_tell("Message-class: spam\r\nSet: remote\r\n").learn);
}

TEST_CASE("spamd parse_request: names the cause of an invalid request") {
  const std::string check = "CHECK SPAMC/1.5\r\n";
  const std::string tell = "TELL SPAMC/1.5\r\nContent-length: 1\r\n";
  const std::vector<std::pair<std::string, const char*>> cases{
      {"POST / HTTP/1.1\r\n", "spamd port"},
      {"TELL /SPAMC/1.5 HTTP/1.1\r\n", "spamd port"},
      {"TELL SPAMC/1.5 HTTP/1.1\r\n", "spamd port"},
      {"CHECK SPAMC/1.0\r\n", "1.2 or later"},
      {"CHECK SPAMC/2.5\r\n", "spamd port"},
      {"\r\n", "spamd port"},
      {"LEARN SPAMC/1.5\r\n", "Use PING"},
      {check + "Hello Ann\r\n", "empty line"},
      {check + "Content-length: -1\r\n", "number of bytes"},
      {check + "Content-length: 1 2\r\n", "number of bytes"},
      {check + "Content-length: 99999999999999999999\r\n", "number of bytes"},
      {check + "Content-length: 1\r\nContent-length: 2\r\n", "once"},
      {check + "Compress: gzip\r\n", "zlib"},
      {check + "User: " + std::string(max_head_bytes, 'a') + "\r\n\r\n", "8192 bytes"},
      {std::string(max_head_bytes, 'A'), "8192 bytes"},
      {tell + "Message-class: spam\r\n\r\n", "Set: local or Remove: local"},
      {tell + "Set: local\r\n\r\n", "Message-class"},
      {tell + "Set: local\r\nMessage-class: junk\r\n\r\n", "Message-class"},
      {tell + "Set: local\r\nRemove: local\r\nMessage-class: ham\r\n\r\n", "not both"},
      {"TELL SPAMC/1.5\r\nRemove: local\r\n\r\n", "Content-length"},
  };
  for (const auto& bad : cases) {
    CAPTURE(bad.first);
    CHECK(test::throws_error([&] { parse_request(bad.first); }, ErrorCode::protocol_error,
                             bad.second));
  }
}

TEST_CASE("spamd parse_request: the result for a corrupt head is independent of the body") {
  std::mt19937 random(783);
  int parsed = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string bytes = std::string(spamc_request) + "A: b\n\nbody\n";
    bytes[random() % bytes.size()] = static_cast<char>(random());
    std::optional<Request> whole;
    try {
      whole = parse_request(bytes);
    } catch (const Error&) {
      continue;
    }
    const Request head = parse_request(bytes.substr(0, whole.value().head_bytes)).value();
    REQUIRE(head.head_bytes == whole->head_bytes);
    REQUIRE(head.content_length == whole->content_length);
    REQUIRE_FALSE(parse_request(bytes.substr(0, head.head_bytes - 1)));
    ++parsed;
  }
  CHECK(parsed > 500);
}

}  // namespace
}  // namespace hamlet::spamd
