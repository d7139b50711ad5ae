#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "classifier/text/ascii.hpp"

namespace hamlet::corpus {

using WordList = std::initializer_list<std::string_view>;

using ascii::is_one_of;
using ascii::is_word_byte;

/// Ignores the case of `text`. `prefixes` are in lower case.
constexpr bool has_any_prefix(std::string_view text, WordList prefixes) {
  return std::ranges::any_of(prefixes,
                             [&](auto prefix) { return ascii::starts_with(text, prefix); });
}

/// Returns the runs of letters in `name`: "easy_ham_2" gives "easy" and "ham".
inline std::vector<std::string_view> split_words(std::string_view name) {
  std::vector<std::string_view> words;
  while (true) {
    ascii::take_before(name, is_word_byte);
    if (name.empty()) return words;
    words.push_back(ascii::take_while(name, is_word_byte));
  }
}

}  // namespace hamlet::corpus
