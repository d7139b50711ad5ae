#include "classifier/html/cascade.hpp"

#include <ranges>

#include "classifier/html/declarations.hpp"

namespace hamlet::html {
namespace {

/// Applies a presentational attribute. https://html.spec.whatwg.org/multipage/rendering.html
void apply_attribute(const Node& element, const Attribute& attribute, auto set_property) {
  using enum Property;
  const std::string_view value = attribute.value;
  const auto parse_paint = [&] { return Value{0, parse_legacy_color(value)}; };
  const auto is_tag = [&](NameHash tag) { return to_tribool(element.name == tag); };
  switch (attribute.name) {
    case "hidden"_name:
      set_property(display, Value{0}, to_tribool(!element.has_flag(foreign)));
      break;
    case "dir"_name:
      set_property(left_to_right, Value{ascii::equals(value, "rtl") ? 0.F : 1.F});
      break;
    case "align"_name:
      set_property(alignment_effect, Value{}, to_tribool(ascii::equals(value, "right")));
      break;
    case "background"_name:
      set_property(background_image, Value{});
      break;
    case "href"_name:
      set_property(color, Value{}, is_tag("a"_name));
      break;
    case "color"_name:
      set_property(color, parse_paint(), is_tag("font"_name));
      break;
    case "text"_name:
      set_property(color, parse_paint(), is_tag("body"_name));
      break;
    case "size"_name:
      set_property(font_size, default_font_size, is_tag("font"_name));
      break;
    case "bgcolor"_name:  // Browsers apply it to these elements, Outlook to others too.
      set_property(background_color, parse_paint(),
                   element.has_flag(table_part | table_container)
                       ? Tribool::yes
                       : logical_or(is_tag("body"_name), Tribool::maybe));
      break;
    case "width"_name:
    case "height"_name:
      if (element.name != "img"_name || value.ends_with('%')) break;
      set_property(attribute.name == "width"_name ? width : height,
                   parse_length(value).value_or(Value{}));
      break;
    default:
      break;
  }
}

}  // namespace

const Declarations& Cascade::parse_style_attribute(std::string_view attribute) {
  const auto [entry, is_new] = attribute_cache_.try_emplace(attribute);
  if (is_new) entry->second = parse_declarations(attribute);
  quota_.charge_steps(entry->second.size() + attribute.size() / 32);
  if (is_new) quota_.charge_objects(2 + entry->second.size() / 4);
  return entry->second;
}

Style Cascade::compute_style(const Node& element, const Style& parent, std::string& content) {
  Style style = parent.make_child_style();
  Tribool scope_applies = Tribool::yes;
  const auto set_property = [&](Property property, const Value& value,
                                Tribool applies = Tribool::yes) {
    style.set_value(property, value, logical_and(applies, scope_applies), parent);
  };
  const auto apply_declarations = [&](const Declarations& declarations, Tribool applies,
                                      bool important) {
    for (const auto& [property, value, is_important] : declarations) {
      if (is_important == important) {
        set_property(property, value, value.needs_quirks ? logical_and(applies, quirks_) : applies);
      }
    }
  };

  for (const auto& declaration : element.element->defaults) {
    set_property(declaration.property, declaration.value);
  }
  if (element.name == "table"_name) {
    set_property(Property::font_size, default_font_size, quirks_);
    set_property(Property::color, Value{}, quirks_);
  }
  if (element.name == "dialog"_name && !element.get_attribute("open"_name)) {
    set_property(Property::display, Value{0});
  }
  if (element.has_uncertain_scope) scope_applies = Tribool::maybe;
  // In reverse order, so that the first of duplicate attributes wins.
  for (const Attribute& attribute : std::views::reverse(element.attributes)) {
    apply_attribute(element, attribute, set_property);
  }

  const auto matches = sheet_.find_matches(element);
  const auto attribute = element.get_attribute("style"_name);
  const Declarations* const inline_declarations =
      attribute ? &parse_style_attribute(*attribute) : nullptr;
  for (const bool important : {false, true}) {
    for (const auto& match : matches) {
      apply_declarations(match.block->declarations, match.applies, important);
    }
    if (inline_declarations) apply_declarations(*inline_declarations, Tribool::yes, important);
  }
  for (const auto& match : matches) content += match.block->content;
  return style;
}

}  // namespace hamlet::html
