#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "classifier/text/ascii.hpp"

namespace hamlet {

/// The word shape of a text that rarely repeats, such as a phone number or a date. Each digit maps
/// to "9", a run of letters to "a" or "A", and punctuation to itself. A value type.
class WordShape {
 public:
  explicit WordShape(std::string_view text) {
    char previous = 0;
    for (const char c : text) {
      if (size_ == symbols_.size()) break;
      const char symbol = get_symbol(c);
      if (symbol != previous || symbol == '9') symbols_[size_++] = symbol;
      previous = symbol;
    }
  }

  std::string_view get_text() const { return {symbols_.data(), size_}; }

 private:
  static constexpr char get_symbol(char c) {
    if (ascii::is_digit(c)) return '9';
    if (ascii::is_upper(c)) return 'A';
    if (ascii::is_letter(c) || c < 0) return 'a';
    return c <= ' ' ? ' ' : c;
  }

  std::array<char, 40> symbols_{};
  std::size_t size_ = 0;
};

}  // namespace hamlet
