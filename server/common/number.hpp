#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace hamlet {

/// Returns nullopt unless all of `text` is a number in the range of `Number`.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace hamlet
