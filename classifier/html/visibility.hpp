#pragma once

#include "classifier/html/style.hpp"

namespace hamlet::html {

/// The visibility of the text in an element, as far as its styles determine it without layout. A
/// child can override every hiding technique except `display: none` and opacity, and newsletters
/// do. A value type.
struct VisibilityState {
  /// The parent state of the root element: black on white.
  VisibilityState() = default;
  VisibilityState(const Style& computed, const VisibilityState& parent);

  /// Whether the text occupies no space, so that the characters before and after it are adjacent.
  bool is_collapsed() const;
  /// Whether the text occupies space but is invisible.
  bool is_invisible() const;
  bool has_background() const;
  /// Returns the negated `text-indent` of the first line, in pixels.
  float get_outdent() const;
  /// Whether the element is separated from adjacent text on the side of `margin` and `padding`.
  bool has_gap(Property margin, Property padding) const;

  Style style = Style::get_initial();
  bool is_block = true;
  bool has_box = true;  ///< `width` and `height` apply to it.
  bool is_clipped = false;
  bool is_transparent = false;
  bool is_transformed = false;
  bool is_displaced = false;    ///< It may overlap any other element.
  bool is_reversed = false;     ///< A bidi override lays it out from right to left.
  float off_screen_pixels = 0;  ///< Pixels left of or above the viewport.
  Color backdrop = white;
  Color ancestor_backdrop = white;  ///< Known only if all ancestors have the same.

 private:
  void compute_offset(const VisibilityState& parent);
  void compute_backdrop(const VisibilityState& parent, bool contains_text);
};

}  // namespace hamlet::html
