#include "classifier/html/style.hpp"

#include <algorithm>

#include "classifier/html/declarations.hpp"

namespace hamlet::html {

const Style& Style::get_initial() {
  static const Style initial_style = [] {
    using enum Property;
    Style style;
    for (const Property flag : {paint_effect, alignment_effect, transform_effect}) {
      style.set_value(flag, {0}, Tribool::yes, style);
    }
    for (const Declaration& declaration : parse_declarations(
             "display:inline;float:none;font-size:medium;text-indent:0;color:black;background:none;"
             "-webkit-text-fill-color:currentcolor;min-width:0;min-height:0;left:0;top:0;margin:0;"
             "padding:0")) {
      style.set_value(declaration.property, declaration.value, Tribool::yes, style);
    }
    return style;
  }();
  return initial_style;
}

Style Style::make_child_style() const {
  Style child = get_initial();
  std::copy_n(values_.begin(), static_cast<std::size_t>(Property::display), child.values_.begin());
  return child;
}

void Style::set_value(Property property, Value value, Tribool applies, const Style& parent) {
  if (value.is_relative) {
    const Value& base = parent.get_value(property);
    const float factor =
        base.has_minimum && value.number > 0 ? std::max(value.number, 1.F) : value.number;
    value = base;
    value.number = std::clamp(factor * base.number, -unbounded, unbounded);
  }
  Value& current = values_[static_cast<std::size_t>(property)];
  if (applies == Tribool::yes) {
    current = value;
  } else if (applies == Tribool::maybe) {
    // Visible `display` values are not ordered by visibility, so a conflict gives unknown.
    const bool is_conflict = property == Property::display && current.number * value.number > 0 &&
                             current.number != value.number;
    current.number = is_conflict ? unbounded : std::max(current.number, value.number);
    current.color = merge_colors(current.color, value.color);
    current.has_minimum = current.has_minimum || value.has_minimum;
  }
}

}  // namespace hamlet::html
