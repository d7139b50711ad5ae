#include "classifier/html/visibility.hpp"

#include <algorithm>

namespace hamlet::html {
namespace {

constexpr float max_unreadable_pixels = 3;
constexpr float max_unreadable_opacity = 0.1F;
constexpr float min_gap_pixels = 3;
/// Above this font size, a small fraction of an em or a rem is readable.
constexpr float max_normal_font_pixels = 100;

}  // namespace

VisibilityState::VisibilityState(const Style& computed, const VisibilityState& parent)
    : style(computed) {
  using enum Property;
  const Display display_type = style.get_display();
  const bool is_out_of_flow = style.get_position() == Position::absolute;
  const bool is_flex_item = parent.style.get_display() == Display::flex;
  has_box = display_type >= Display::inline_block || is_out_of_flow || is_flex_item;
  is_block =
      display_type >= Display::block || is_out_of_flow || is_flex_item || style.has(css_float);
  is_transformed = parent.is_transformed || style.has(transform_effect) ||
                   style[font_size] > max_normal_font_pixels;
  is_transparent = parent.is_transparent ||
                   (style[opacity] <= max_unreadable_opacity && display_type != Display::contents);
  is_reversed = style.has(bidi_normal) ? parent.is_reversed && !has_box : !style.has(left_to_right);

  const auto get_extent = [&](Property preferred, Property minimum, Property maximum) {
    if (!has_box || display_type == Display::table || display_type == Display::contents) {
      return unbounded;
    }
    return std::max(style[minimum],
                    std::min(is_flex_item ? unbounded : style[preferred], style[maximum]));
  };
  const float box_height = get_extent(height, min_height, max_height) + style[padding_bottom];
  const float box_width = get_extent(width, min_width, max_width) + style[padding_right];
  const bool is_tiny = std::min(box_height, box_width) <= max_unreadable_pixels;
  is_clipped = (is_tiny && !style.has(overflow)) || (parent.is_clipped && !is_out_of_flow);
  compute_offset(parent);
  const bool may_overflow = is_tiny || (is_block && display_type != Display::table &&
                                        std::min(style[height], style[max_height]) < unbounded);
  compute_backdrop(parent, !may_overflow && display_type != Display::contents);
}

void VisibilityState::compute_offset(const VisibilityState& parent) {
  using enum Property;
  const bool is_out_of_flow = style.get_position() == Position::absolute;
  const bool is_positioned = style.get_position() != Position::in_flow;
  // A margin shifts only the first line of an inline element, and does not apply to table parts.
  const bool has_margins = has_box && style.get_display() != Display::table;
  const auto get_shift = [&](Property offset, Property margin, Property padding) {
    return (is_positioned ? style[offset] : 0) + style[padding] +
           (has_margins ? style[margin] : std::max(style[margin], 0.F));
  };
  const float shift_x = get_shift(left, margin_left, padding_left);
  const float shift_y = get_shift(top, margin_top, padding_top);
  is_displaced = is_out_of_flow || std::min(shift_x, shift_y) < -default_font_pixels ||
                 style.has(transform_effect) ||
                 (is_positioned && std::max(style[left], style[top]) > default_font_pixels);
  // The vertical position of an in-flow element is unknown.
  off_screen_pixels = parent.off_screen_pixels > 0 && !is_out_of_flow
                          ? parent.off_screen_pixels - std::max({shift_x, shift_y, 0.F})
                          : -std::min(shift_x, is_out_of_flow ? shift_y : 0);
  if (is_transformed || style.has(alignment_effect) || !style.has(left_to_right)) {
    off_screen_pixels = 0;
  }
}

void VisibilityState::compute_backdrop(const VisibilityState& parent, bool contains_text) {
  // A background covers only its element's box.
  const bool may_exceed_parent = style.has(Property::css_float) || (is_block && !parent.has_box);
  const Color parent_backdrop = may_exceed_parent ? parent.ancestor_backdrop : parent.backdrop;
  const Color base_color = is_displaced ? Color{} : parent_backdrop;
  const Color composited =
      style.has(Property::background_image)
          ? Color{}
          : composite_over(style.get_color(Property::background_color), base_color);
  ancestor_backdrop = merge_colors(parent.ancestor_backdrop, composited);
  backdrop = contains_text && style.has(Property::visibility) ? composited : ancestor_backdrop;
}

bool VisibilityState::is_collapsed() const {
  return is_clipped || style[Property::font_size] <= (is_transformed ? 0 : max_unreadable_pixels);
}

bool VisibilityState::is_invisible() const {
  return is_transparent || !style.has(Property::visibility) ||
         (!style.has(Property::paint_effect) &&
          is_unreadable_on(style.get_color(Property::text_fill_color), backdrop));
}

bool VisibilityState::has_background() const {
  return style.has(Property::background_image) ||
         style.get_color(Property::background_color).alpha > 0;
}

float VisibilityState::get_outdent() const {
  const bool starts_at_edge = has_box && !is_transformed && !style.has(Property::alignment_effect);
  return starts_at_edge ? -style[Property::text_indent] : 0;
}

bool VisibilityState::has_gap(Property margin, Property padding) const {
  if (style.get_position() == Position::absolute && (is_clipped || is_invisible())) return false;
  // Words are sometimes split into one box per letter, but such boxes are narrow.
  const float width = style[Property::width];
  const bool is_wide = has_box && width != unbounded && width > 2 * default_font_pixels;
  return is_block || is_wide || style[margin] + style[padding] >= min_gap_pixels;
}

}  // namespace hamlet::html
