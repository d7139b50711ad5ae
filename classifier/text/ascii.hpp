#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string>
#include <string_view>

/// Character classes and string_view parsing for mail syntax, which is ASCII in every locale and so
/// rules out <cctype>. Comparisons ignore the case of `text`. Thread-safe.
namespace hamlet::ascii {

enum CharFlag : std::uint8_t {
  lowercase = 1,
  uppercase = 2,
  digit = 4,
  punctuation = 8,
  blank = 16,
  vertical_space = 32,  ///< LF, CR, form feed and vertical tab.
  non_ascii = 64,
};

inline constexpr auto char_flags = [] {
  std::array<std::uint8_t, 256> table{};
  const auto set_range = [&](int first, int last, CharFlag flag) {
    std::fill(&table[first], &table[last] + 1, flag);
  };
  set_range('!', '~', punctuation);
  set_range('a', 'z', lowercase);
  set_range('A', 'Z', uppercase);
  set_range('0', '9', digit);
  set_range(' ', ' ', blank);
  set_range('\t', '\t', blank);
  set_range('\n', '\r', vertical_space);
  set_range(0x80, 0xFF, non_ascii);
  return table;
}();

/// Returns the CharFlag of `c`, or 0 for a control character.
constexpr unsigned get_char_flags(char c) { return char_flags[static_cast<unsigned char>(c)]; }

/// A function object, so that algorithms inline it.
template <unsigned mask>
inline constexpr auto has_char_flag = [](char c) { return (get_char_flags(c) & mask) != 0; };

inline constexpr auto is_digit = has_char_flag<digit>;
inline constexpr auto is_upper = has_char_flag<uppercase>;
inline constexpr auto is_letter = has_char_flag<lowercase | uppercase>;
inline constexpr auto is_alnum = has_char_flag<lowercase | uppercase | digit>;
inline constexpr auto is_graphic = has_char_flag<lowercase | uppercase | digit | punctuation>;
/// An ASCII letter or any byte of a non-ASCII character.
inline constexpr auto is_word_byte = has_char_flag<lowercase | uppercase | non_ascii>;
inline constexpr auto is_blank = has_char_flag<blank>;
inline constexpr auto is_space = has_char_flag<blank | vertical_space>;

constexpr char to_lower(char c) {
  return static_cast<char>(c + (c >= 'A' && c <= 'Z' ? 'a' - 'A' : 0));
}

/// Returns the value of the hexadecimal digit `c`, or -1.
constexpr int parse_hex_digit(char c) {
  if (is_digit(c)) return c - '0';
  return to_lower(c) >= 'a' && to_lower(c) <= 'f' ? to_lower(c) - 'a' + 10 : -1;
}

/// Returns the value of the two hexadecimal digits at the start of `text`, or -1.
constexpr int parse_hex_byte(std::string_view text) {
  if (text.size() < 2) return -1;
  const int high = parse_hex_digit(text[0]);
  const int low = parse_hex_digit(text[1]);
  return (high | low) < 0 ? -1 : 16 * high + low;
}

inline void convert_to_lower(std::string& text) {
  for (char& c : text) c = to_lower(c);
}

inline std::string to_lower(std::string_view text) {
  std::string lowered(text);
  convert_to_lower(lowered);
  return lowered;
}

/// Whether `text` equals `lower_case`, ignoring case.
constexpr bool equals(std::string_view text, std::string_view lower_case) {
  return text.size() == lower_case.size() &&
         std::equal(text.begin(), text.end(), lower_case.begin(),
                    [](char a, char b) { return to_lower(a) == b; });
}

constexpr bool starts_with(std::string_view text, std::string_view lower_case) {
  return equals(text.substr(0, lower_case.size()), lower_case);
}

/// Whether `text` equals an element of `lower_case`, ignoring case.
template <typename Words = std::initializer_list<std::string_view>>
constexpr bool is_one_of(std::string_view text, const Words& lower_case) {
  return std::ranges::any_of(lower_case, [&](auto word) { return equals(text, word); });
}

constexpr std::string_view trim_end(std::string_view text) {
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  return trim_end(text);
}

/// Consumes `text` through the first `separator`, and returns the part before the separator.
constexpr std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view prefix = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(prefix.size() + 1, text.size()));
  return prefix;
}

/// Consumes and returns the leading characters that satisfy `predicate`.
template <typename Predicate>
constexpr std::string_view take_while(std::string_view& text, Predicate predicate) {
  std::size_t length = 0;
  while (length < text.size() && predicate(text[length])) ++length;
  const std::string_view prefix = text.substr(0, length);
  text.remove_prefix(length);
  return prefix;
}

/// Consumes and returns the leading characters that do not satisfy `predicate`.
template <typename Predicate>
constexpr std::string_view take_before(std::string_view& text, Predicate predicate) {
  return take_while(text, [&](char c) { return !predicate(c); });
}

/// Consumes the leading ASCII characters. Returns false if that leaves `text` empty.
inline bool skip_ascii(std::string_view& text) {
  if (!text.empty() && text.front() < 0) return true;
  for (std::array<std::uint64_t, 2> block{}; text.size() >= sizeof block;
       text.remove_prefix(sizeof block)) {
    std::memcpy(block.data(), text.data(), sizeof block);
    if (((block[0] | block[1]) & 0x8080808080808080U) != 0) break;
  }
  take_before(text, has_char_flag<non_ascii>);
  return !text.empty();
}

inline bool is_ascii(std::string_view text) { return !skip_ascii(text); }

}  // namespace hamlet::ascii
