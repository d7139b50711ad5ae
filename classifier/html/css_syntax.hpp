#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// CSS lexing. Each `take_` function consumes from `text` what it returns. Thread-safe.
/// https://www.w3.org/TR/css-syntax-3/
namespace hamlet::html::css {

/// The class of a byte in a search for a delimiter.
enum class ByteClass : std::uint8_t { ordinary, structural, delimiter };
using Delimiters = std::array<ByteClass, 256>;

template <char... characters>
inline constexpr Delimiters delimiter_set = [] {
  Delimiters table{};
  for (const char c : std::string_view("\"'\\/()[]{}")) table[c] = ByteClass::structural;
  ((table[characters] = ByteClass::delimiter), ...);
  return table;
}();

/// Consumes up to the first of `delimiters` that is outside strings, comments and brackets.
std::string_view take_before(std::string_view& text, const Delimiters& delimiters);

/// Like take_before(), but trims the result and also consumes the delimiter.
std::string_view take_item(std::string_view& text, const Delimiters& delimiters);

/// Consumes one space-separated component of a value such as "0 rgb(1, 2, 3) none".
std::string_view take_word(std::string_view& text);

/// Skips comments and whitespace. Returns whether there was whitespace.
bool skip_space(std::string_view& text);

inline bool skip_char(std::string_view& text, char expected) {
  const bool is_present = text.starts_with(expected);
  if (is_present) text.remove_prefix(1);
  return is_present;
}

/// Decodes escapes. Returns an empty string if `text` does not start with an identifier.
std::string take_identifier(std::string_view& text);

/// Decodes escapes and removes the quotes.
std::optional<std::string> take_string(std::string_view& text);

std::optional<float> take_number(std::string_view& text);

/// Returns the text in parentheses if `value` is exactly one call of `function`.
std::optional<std::string_view> get_arguments(std::string_view value, std::string_view function);

/// Trims `text`, removes comments and decodes escaped letters. The result may point into `buffer`.
std::string_view normalize_value(std::string_view text, std::string& buffer);

}  // namespace hamlet::html::css
