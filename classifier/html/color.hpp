#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

/// Color parsing and compositing. Thread-safe.
namespace hamlet::html {

struct Color {
  enum class Kind : std::uint8_t {
    unknown,  ///< An image or a client-dependent color. Any opaque text is readable on it.
    known,
    current,  ///< `currentcolor`.
  };

  Kind kind = Kind::unknown;
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  std::uint8_t alpha = 255;

  bool is_known() const { return kind == Kind::known; }
  bool operator==(const Color&) const = default;
};

inline constexpr Color black{Color::Kind::known};
inline constexpr Color white{Color::Kind::known, 255, 255, 255};
inline constexpr Color transparent{.kind = Color::Kind::known, .alpha = 0};
inline constexpr Color current_color{Color::Kind::current};

/// Returns nullopt if `value` is not a valid CSS color.
std::optional<Color> parse_color(std::string_view value);

/// Parses 3, 4, 6 or 8 hexadecimal digits.
std::optional<Color> parse_hex_color(std::string_view digits);

/// Parses an attribute such as `bgcolor`. Browsers accept any `value` there, so an invalid one
/// gives an unknown color.
Color parse_legacy_color(std::string_view value);

/// Merges two possible colors: the result is unknown unless they are equal.
inline Color merge_colors(Color a, Color b) { return a == b ? a : Color{}; }

/// Alpha-composites `foreground` over `backdrop`.
Color composite_over(Color foreground, Color backdrop);

/// Whether `text` is nearly transparent or has too little contrast with `backdrop`.
bool is_unreadable_on(Color text, Color backdrop);

}  // namespace hamlet::html
