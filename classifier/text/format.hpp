#pragma once

#include <cstdio>
#include <format>
#include <string>
#include <string_view>

/// std::format and std::print over one out-of-line formatter. Calling them directly instantiates
/// the formatter in every file, which takes five times as long to compile. Thread-safe.
namespace hamlet {

void append_formatted(std::string& output, std::string_view pattern, std::format_args arguments);

template <typename... Args>
void append_text(std::string& output, std::format_string<const Args&...> pattern,
                 const Args&... arguments) {
  append_formatted(output, pattern.get(), std::make_format_args(arguments...));
}

template <typename... Args>
std::string format_text(std::format_string<const Args&...> pattern, const Args&... arguments) {
  std::string text;
  append_text(text, pattern, arguments...);
  return text;
}

/// Writes to `stream`, and ignores a write error.
template <typename... Args>
void print_text(std::FILE* stream, std::format_string<const Args&...> pattern,
                const Args&... arguments) {
  const std::string text = format_text(pattern, arguments...);
  std::fwrite(text.data(), 1, text.size(), stream);
}

/// Concatenates a range of strings, with `separator` between each two.
std::string join_strings(const auto& strings, std::string_view separator) {
  std::string text;
  for (std::string_view prefix; const auto& string : strings) {
    text.append(prefix).append(string);
    prefix = separator;
  }
  return text;
}

}  // namespace hamlet
