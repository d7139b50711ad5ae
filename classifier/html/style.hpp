#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "classifier/html/color.hpp"
#include "classifier/html/tribool.hpp"

namespace hamlet::html {

/// The CSS properties that determine text visibility. All but the colors are numbers, and a greater
/// number is never less visible, so the maximum of two possible values is kept.
enum class Property : std::uint8_t {
  // clang-format off
  // Inherited.
  visibility, font_size, text_indent, color, text_fill_color, left_to_right,
  paint_effect,  ///< A shadow or filter may make text visible regardless of its color.
  alignment_effect,  ///< Lines may start far from the left edge of their box.
  // Not inherited.
  display, position, css_float, opacity, overflow, background_color, background_image,
  width, min_width, max_width, height, min_height, max_height, left, top,
  margin_top, margin_right, margin_bottom, margin_left,
  padding_top, padding_right, padding_bottom, padding_left,
  bidi_normal,  ///< `unicode-bidi` is not an override.
  transform_effect,  ///< A transform or zoom may move or scale the element.
  count,
  // clang-format on
};

/// `table` represents every block-level display type that cannot be shrunk.
enum class Display : std::uint8_t {
  none,
  contents,
  inline_level,
  inline_block,
  block,
  flex,
  table
};
enum class Position : std::uint8_t { absolute, relative, in_flow };

/// Represents "auto", "none" and unknown lengths.
inline constexpr float unbounded = 1e9;
inline constexpr float default_font_pixels = 16;

/// A property value. The default is unknown, which is maximally visible.
struct Value {
  float number = unbounded;
  Color color{};
  bool is_relative = false;   ///< The value is the parent's times `number`.
  bool needs_quirks = false;  ///< Valid only in quirks mode, as a unitless length is.
  bool has_minimum = false;   ///< The browser's minimum font size applies to fractions of it.
};

inline constexpr Value default_font_size{.number = default_font_pixels, .has_minimum = true};

struct Declaration {
  Property property{};
  Value value;
  bool is_important = false;
};

using Declarations = std::vector<Declaration>;

/// The computed values of one element. A value type.
class Style {
 public:
  /// Returns the style that the root element inherits.
  static const Style& get_initial();

  /// Returns the style of a child before any declaration is applied.
  Style make_child_style() const;

  /// Replaces the value if `applies` is yes. If it is maybe, keeps the more visible of the two.
  void set_value(Property property, Value value, Tribool applies, const Style& parent);

  float operator[](Property property) const { return get_value(property).number; }
  bool has(Property property) const { return (*this)[property] > 0; }
  Display get_display() const { return get_keyword(Property::display, Display::table); }
  Position get_position() const { return get_keyword(Property::position, Position::in_flow); }

  Color get_color(Property property) const {
    const Color color = get_value(property).color;
    return color == current_color ? get_value(Property::color).color : color;
  }

 private:
  const Value& get_value(Property property) const {
    return values_[static_cast<std::size_t>(property)];
  }

  template <typename Keyword>
  Keyword get_keyword(Property property, Keyword last) const {
    return static_cast<Keyword>(std::min((*this)[property], static_cast<float>(last)));
  }

  std::array<Value, static_cast<std::size_t>(Property::count)> values_;
};

}  // namespace hamlet::html
