#include "server/spamd/decompress.hpp"
#include "server/spamd/request.hpp"
#include "storage/error.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace hamlet::fuzz {
namespace {

constexpr std::size_t max_output_bytes = 4096;

void check_decompression(std::string_view body) {
  net::BufferQuotas quotas;
  net::Buffer output(quotas, {.max_total_bytes = max_output_bytes});
  spamd::decompress_zlib(body, output);
  require(output.size() <= max_output_bytes, "the decompressed size is limited");
}

void check_request(std::string_view input) {
  const auto request = spamd::parse_request(input);
  require(request || input.size() < spamd::max_head_bytes, "the head is limited");
  if (!request) return;

  require(request->head_bytes <= input.size(), "the body starts within the input");
  require(!request->learn || !request->forget, "TELL requests one change");
  const std::string_view head = input.substr(0, request->head_bytes);
  require(spamd::parse_request(head).has_value(), "the head needs none of the body");
  require(!spamd::parse_request(head.substr(0, head.size() - 1)), "a truncated head is incomplete");
  if (request->compressed) check_decompression(input.substr(head.size()));
}

}  // namespace

void try_input(std::string_view input) {
  try {
    check_request(input);
  } catch (const Error& error) {
    require(std::string_view(error.what()).find_first_of("\r\n") == std::string_view::npos,
            "an error message is one line");
  }
}

}  // namespace hamlet::fuzz
