#include "classifier/html/css_syntax.hpp"

#include <algorithm>
#include <charconv>

#include "classifier/text/ascii.hpp"
#include "classifier/text/utf8.hpp"

namespace hamlet::html::css {
namespace {

void skip_bytes(std::string_view& text, std::size_t length) {
  text.remove_prefix(std::min(length, text.size()));
}

bool skip_comment(std::string_view& text) {
  if (!text.starts_with("/*")) return false;
  skip_bytes(text, text.find("*/", 2));
  skip_bytes(text, 2);
  return true;
}

/// Consumes the escape sequence after a backslash.
char32_t take_escape(std::string_view& text) {
  if (text.empty()) return utf8::replacement;
  if (ascii::parse_hex_digit(text.front()) < 0) return utf8::take_code_point(text);
  char32_t code = 0;
  for (int i = 0; i < 6 && !text.empty() && ascii::parse_hex_digit(text.front()) >= 0; ++i) {
    code = code * 16 + ascii::parse_hex_digit(text.front());
    text.remove_prefix(1);
  }
  if (!text.empty() && ascii::is_space(text.front())) text.remove_prefix(1);
  return code;
}

template <typename Predicate>
std::string take_unescaped(std::string_view& text, Predicate predicate) {
  std::string result;
  while (true) {
    result += ascii::take_while(text, [&](char c) { return c != '\\' && predicate(c); });
    if (!skip_char(text, '\\')) return result;
    utf8::append_code_point(take_escape(text), result);
  }
}

/// Whether an unquoted url() starts between `before` and `after`. It may contain anything but ")".
bool is_unquoted_url(std::string_view before, std::string_view number_end) {
  ascii::take_while(number_end, ascii::is_space);
  return before.size() >= 3 && ascii::equals(before.substr(before.size() - 3), "url") &&
         !number_end.starts_with('"') && !number_end.starts_with('\'');
}

}  // namespace

std::string_view take_before(std::string_view& text, const Delimiters& delimiters) {
  const std::string_view input = text;
  std::string closing_brackets;
  while (true) {
    ascii::take_while(text, [&](unsigned char c) { return delimiters[c] == ByteClass::ordinary; });
    const std::string_view result = input.substr(0, input.size() - text.size());
    if (text.empty() ||
        (closing_brackets.empty() && delimiters[text.front()] == ByteClass::delimiter))
      return result;
    if (skip_comment(text) || take_string(text)) continue;
    const char c = text.front();
    text.remove_prefix(1);
    if (c == '\\') {
      take_escape(text);
    } else if (c == '(' && is_unquoted_url(result, text)) {
      ascii::take_until(text, ')');
    } else if (const auto index = std::string_view("([{").find(c);
               index != std::string_view::npos) {
      closing_brackets += ")]}"[index];
    } else if (closing_brackets.ends_with(c)) {
      closing_brackets.pop_back();
    }
  }
}

std::string_view take_item(std::string_view& text, const Delimiters& delimiters) {
  const std::string_view item = take_before(text, delimiters);
  skip_bytes(text, 1);
  return ascii::trim(item);
}

std::string_view take_word(std::string_view& text) {
  const std::string_view word = take_before(text, delimiter_set<' ', '\t', '\r', '\n', '\f'>);
  ascii::take_while(text, ascii::is_space);
  return word;
}

bool skip_space(std::string_view& text) {
  bool has_space = false;
  do {
    has_space = !ascii::take_while(text, ascii::is_space).empty() || has_space;
  } while (skip_comment(text));
  return has_space;
}

std::string take_identifier(std::string_view& text) {
  const std::string_view start = text.substr(text.starts_with('-') ? 1 : 0);
  if (start.empty() || ascii::is_digit(start.front())) return {};
  return take_unescaped(text, [](char c) {
    return ascii::is_word_byte(c) || ascii::is_digit(c) || c == '-' || c == '_';
  });
}

std::optional<std::string> take_string(std::string_view& text) {
  const char quote = text.starts_with('"') ? '"' : '\'';
  if (!skip_char(text, quote)) return std::nullopt;
  std::string content = take_unescaped(text, [&](char c) { return c != quote && c != '\n'; });
  skip_char(text, quote);
  return content;
}

std::optional<float> take_number(std::string_view& text) {
  std::string_view digits = text;
  const bool is_negative = !skip_char(digits, '+') && skip_char(digits, '-');
  if (digits.empty() || ascii::is_letter(digits.front()) || digits.front() == '-') return {};
  float number = 0;
  const auto [number_end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error == std::errc::invalid_argument || number_end[-1] == '.') return std::nullopt;
  if (error == std::errc::result_out_of_range || number > 1e9F) number = 1e9;
  text.remove_prefix(number_end - text.data());
  return is_negative ? -number : number;
}

std::optional<std::string_view> get_arguments(std::string_view value, std::string_view function) {
  if (!value.ends_with(')') || !ascii::starts_with(value, function)) return std::nullopt;
  value.remove_prefix(function.size());
  if (!skip_char(value, '(')) return std::nullopt;
  const std::string_view arguments = take_item(value, delimiter_set<')'>);
  return value.empty() ? std::optional(arguments) : std::nullopt;
}

std::string_view normalize_value(std::string_view text, std::string& buffer) {
  if (!text.contains('\\') && !text.contains('*')) return ascii::trim(text);
  buffer.clear();
  while (!text.empty()) {
    if (skip_comment(text)) {
      buffer += ' ';
    } else if (skip_char(text, '\\')) {
      // An escaped character is always part of an identifier: "\30" is not a number.
      const char32_t code = take_escape(text);
      const char c = code < 0x80 ? static_cast<char>(code) : '_';
      buffer += ascii::is_letter(c) || (c == '-' && !buffer.empty()) ? c : '_';
    } else {
      buffer += text.front();
      text.remove_prefix(1);
    }
  }
  return ascii::trim(buffer);
}

}  // namespace hamlet::html::css
