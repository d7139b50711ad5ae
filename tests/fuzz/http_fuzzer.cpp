#include <algorithm>
#include <string>
#include <vector>

#include "classifier/text/format.hpp"
#include "server/http/problem.hpp"
#include "server/http/wire.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace hamlet::fuzz {
namespace {

/// Returns each complete request in `input`, delivered `packet_bytes` at a time, up to the first
/// parse error.
std::vector<std::string> parse_requests(std::string_view input, std::size_t packet_bytes) {
  std::vector<std::string> requests;
  http::RequestParser parser;
  std::string body;
  std::size_t used = 0;
  try {
    for (std::size_t arrived = 0; arrived < input.size();) {
      arrived = std::min(arrived + packet_bytes, input.size());
      while (used < arrived) {
        // A separate copy, so that AddressSanitizer detects a read past the received bytes.
        const std::vector<char> received(input.begin() + used, input.begin() + arrived);
        const auto [consumed, chunk] = parser.parse({received.data(), received.size()});
        require(consumed <= received.size(), "only received bytes are consumed");
        if (consumed == 0) break;
        used += consumed;
        body += chunk;
        if (!parser.is_done()) continue;
        const http::RequestHead& head = parser.get_head();
        require(head.content_length.value_or(body.size()) == body.size(),
                "the body size equals Content-Length");
        requests.push_back(format_text("{} {} {} {} {}", used, head.method, head.target,
                                       head.authorization, body));
        body.clear();
        parser.start_request();
      }
    }
  } catch (const Error& error) {
    require(http::make_problem_reply(error).status != 500, "a parse error has its own status");
  }
  return requests;
}

}  // namespace

void try_input(std::string_view input) {
  const std::vector<std::string> at_once = parse_requests(input, input.size());
  const std::vector<std::string> in_packets = parse_requests(input, 1 + input.size() % 61);
  require(at_once == in_packets, "the result is independent of packet boundaries");
}

}  // namespace hamlet::fuzz
