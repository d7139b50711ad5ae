#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include <unicode/utf8.h>

/// ICU's UTF-8 macros as functions. Thread-safe.
namespace hamlet::utf8 {

inline constexpr char32_t replacement = 0xFFFD;

// NOLINTBEGIN(readability-*, bugprone-*)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"

/// Consumes one code point of the non-empty `text`. Ill-formed bytes give `replacement`.
inline char32_t take_code_point(std::string_view& text) {
  std::size_t length = 0;
  UChar32 c = 0;
  U8_NEXT_OR_FFFD(text.data(), length, text.size(), c);
  text.remove_prefix(length);
  return c;
}

inline void append_code_point(char32_t c, std::string& out) {
  if (c > 0x10FFFF || U_IS_SURROGATE(c)) c = replacement;
  std::array<char, U8_MAX_LENGTH> bytes{};
  std::size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, c);
  out.append(bytes.data(), length);
}

constexpr bool is_continuation(char byte) { return U8_IS_TRAIL(byte); }

#pragma GCC diagnostic pop
// NOLINTEND(readability-*, bugprone-*)

}  // namespace hamlet::utf8
