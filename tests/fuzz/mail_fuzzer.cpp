#include <algorithm>
#include <string>
#include <vector>

#include "classifier/text/charset.hpp"
#include "classifier/tokens/tokenizer.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace hamlet::fuzz {
namespace {

constexpr std::uint64_t seed = 1;

template <typename T>
bool all_differ(std::vector<T> values) {
  std::ranges::sort(values);
  return std::ranges::adjacent_find(values) == values.end();
}

std::string with_crlf(std::string_view text) {
  std::string spelled;
  for (const char c : text) {
    if (c == '\n') spelled += '\r';
    spelled += c;
  }
  return spelled;
}

}  // namespace

void try_input(std::string_view input) {
  const Features named = tokenize_message(input, seed, TokenNaming::on);
  require(all_differ(named.tokens), "tokens are distinct");
  require(named.names.size() == named.tokens.size(), "each token has a name");
  require(all_differ(named.names), "names are unique");
  require(std::ranges::all_of(named.names, is_utf8), "names are UTF-8");
  require(std::ranges::all_of(named.message_id, [](char c) { return c >= ' ' && c <= '~'; }),
          "the Message-ID is printable");

  const Features sent = tokenize_message(with_crlf(input), seed, TokenNaming::off);
  require(sent.id == named.id, "line ends do not change the id");
  require(sent.tokens == named.tokens, "neither line ends nor naming change the tokens");
}

}  // namespace hamlet::fuzz
