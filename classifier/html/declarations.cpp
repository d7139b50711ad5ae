#include "classifier/html/declarations.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "classifier/html/css_syntax.hpp"
#include "classifier/html/name_hash.hpp"
#include "classifier/html/work_quota.hpp"

namespace hamlet::html {
namespace {

constexpr std::size_t max_declarations = 10'000;  ///< Per declaration block.

using OptionalValue = std::optional<Value>;

constexpr Value unknown_value;
constexpr Value inherit_value{.number = 1, .is_relative = true};

/// Returns the index of the first of `groups` that contains `word`.
OptionalValue find_keyword_group(
    std::string_view word, std::initializer_list<std::initializer_list<std::string_view>> groups) {
  const auto group =
      std::ranges::find_if(groups, [&](auto words) { return ascii::is_one_of(word, words); });
  if (group == groups.end()) return std::nullopt;
  return Value{static_cast<float>(group - groups.begin())};
}

OptionalValue parse_display(std::string_view text) {
  const bool has_two_words =
      std::ranges::any_of(text, ascii::is_space) && !ascii::starts_with(text, "none");
  if (has_two_words || ascii::starts_with(text, "table") || ascii::starts_with(text, "ruby")) {
    return unknown_value;
  }
  return find_keyword_group(text, {{"none"},
                                   {"contents"},
                                   {"inline", "math"},
                                   {"inline-block"},
                                   {"block", "list-item", "flow-root", "flow"},
                                   {"flex", "grid", "inline-flex", "inline-grid"},
                                   {"inline-table"}});
}

OptionalValue parse_position(std::string_view text) {
  return find_keyword_group(text, {{"absolute", "fixed"}, {"relative"}, {"static", "sticky"}});
}
OptionalValue parse_visibility(std::string_view text) {
  return find_keyword_group(text, {{"hidden", "collapse"}, {"visible"}});
}

/// Returns 0 for one of `names`. Any other keyword is unknown, and so maximally visible.
template <NameHash... names>
OptionalValue parse_zero_keyword(std::string_view text) {
  const NameHash name = hash_name(text);
  return ((name == names) || ...) ? Value{0} : unknown_value;
}

/// Parses a property that is not modelled. Once such an effect is on, no declaration turns it off.
OptionalValue parse_effect(std::string_view text) {
  const bool is_off = ascii::is_one_of(text, {"none", "normal", "0", "0px", "1", "left", "start",
                                              "center", "justify", "border-box", "padding-box"});
  return is_off ? std::nullopt : OptionalValue(unknown_value);
}

OptionalValue parse_offset(std::string_view text) {
  return ascii::equals(text, "auto") ? Value{0} : parse_length(text);
}

OptionalValue parse_extent(std::string_view text) {
  if (ascii::is_letter(text.front())) return unknown_value;
  OptionalValue value = parse_length(text);
  if (!value || value->number < 0) return std::nullopt;
  // A percentage of an `auto` height does not limit the size.
  if (text.ends_with('%')) value->number = std::max(value->number, default_font_pixels);
  return value;
}

OptionalValue parse_fraction(std::string_view text) {
  const auto number = css::take_number(text);
  if (!number || (!text.empty() && text != "%")) return std::nullopt;
  return Value{text.empty() ? *number : *number / 100};
}

OptionalValue parse_font_size(std::string_view text) {
  if (ascii::is_one_of(text, {"larger", "smaller"})) {
    return Value{.number = 1.2F, .is_relative = true};
  }
  if (ascii::is_one_of(text, {"xx-small", "x-small", "small", "medium", "large", "x-large",
                              "xx-large", "xxx-large"})) {
    return default_font_size;
  }
  const OptionalValue value = parse_length(text);
  if (!value || value->number < 0) return std::nullopt;
  const float number = *css::take_number(text);
  if (!ascii::is_one_of(text, {"%", "em", "ex", "ch"})) return value;
  return Value{.number = text == "%" ? number / 100 : number, .is_relative = true};
}

/// Parses the size in a shorthand such as "bold 12px/1.5 serif".
OptionalValue parse_font(std::string_view text) {
  while (!text.empty()) {
    const std::string_view word = css::take_word(text);
    const OptionalValue size = parse_font_size(word.substr(0, word.find('/')));
    const bool is_weight = size && size->needs_quirks;
    if (size && !is_weight) return text.empty() ? std::nullopt : size;
  }
  return unknown_value;
}

OptionalValue parse_color_value(std::string_view text) {
  if (const auto color = parse_color(text)) return Value{0, *color};
  const auto hashless = text.size() % 3 == 0 ? parse_hex_color(text) : std::nullopt;
  if (hashless) return Value{.number = 0, .color = *hashless, .needs_quirks = true};
  return ascii::is_digit(text.front()) ? OptionalValue(unknown_value)
                                       : std::nullopt;  // Quirks mode zero-pads it.
}

OptionalValue parse_text_color(std::string_view text) {
  return ascii::equals(text, "currentcolor") ? inherit_value : parse_color_value(text);
}

/// Sets `color` to the background color, and `number` to nonzero if there may be an image.
OptionalValue parse_background(std::string_view text) {
  std::optional<Color> background;
  while (!text.empty()) {
    const std::string_view word = css::take_word(text);
    const bool is_layout_keyword = word == "0" || word.ends_with('%') ||
                                   ascii::is_one_of(word, {"no-repeat", "repeat", "scroll"});
    if (is_layout_keyword || ascii::equals(word, "none")) continue;
    background = background ? Color{} : parse_color(word).value_or(Color{});
    if (*background == Color{}) return unknown_value;
  }
  return Value{0, background.value_or(transparent)};
}

/// How to parse a property. A shorthand sets `count` consecutive properties, starting at `first`.
struct PropertyGrammar {
  Property first{};
  OptionalValue (*parse)(std::string_view) = nullptr;
  std::size_t count = 1;
};

PropertyGrammar get_grammar(NameHash name) {
  using enum Property;
  switch (name) {
      // clang-format off
    case "display"_name: return {display, parse_display};
    case "position"_name: return {position, parse_position};
    case "float"_name: return {css_float, parse_zero_keyword<"none"_name>};
    case "visibility"_name: return {visibility, parse_visibility};
    case "opacity"_name: return {opacity, parse_fraction};
    case "font"_name: return {font_size, parse_font};
    case "font-size"_name: return {font_size, parse_font_size};
    case "color"_name: return {color, parse_text_color};
    case "-webkit-text-fill-color"_name: return {text_fill_color, parse_color_value};
    case "background"_name: return {background_color, parse_background, 2};
    case "background-color"_name: return {background_color, parse_color_value};
    case "background-image"_name: return {background_image, parse_zero_keyword<"none"_name>};
    case "overflow"_name:
      return {overflow, parse_zero_keyword<"hidden"_name, "auto"_name, "clip"_name>};
    case "overflow-x"_name: case "overflow-y"_name:
      return {overflow, parse_zero_keyword<"hidden"_name, "auto"_name>};
    case "width"_name: case "inline-size"_name: return {width, parse_extent};
    case "min-width"_name: case "min-inline-size"_name: return {min_width, parse_extent};
    case "max-width"_name: case "max-inline-size"_name: return {max_width, parse_extent};
    case "height"_name: case "block-size"_name: return {height, parse_extent};
    case "min-height"_name: case "min-block-size"_name: return {min_height, parse_extent};
    case "max-height"_name: case "max-block-size"_name: return {max_height, parse_extent};
    case "left"_name: return {left, parse_offset};
    case "top"_name: return {top, parse_offset};
    case "text-indent"_name: return {text_indent, parse_offset};
    case "margin"_name: return {margin_top, parse_offset, 4};
    case "margin-top"_name: return {margin_top, parse_offset};
    case "margin-right"_name: return {margin_right, parse_offset};
    case "margin-left"_name: return {margin_left, parse_offset};
    case "padding"_name: return {padding_top, parse_extent, 4};
    case "padding-top"_name: return {padding_top, parse_extent};
    case "padding-right"_name: return {padding_right, parse_extent};
    case "padding-bottom"_name: return {padding_bottom, parse_extent};
    case "padding-left"_name: return {padding_left, parse_extent};
    case "padding-block"_name: case "padding-inline"_name: return {padding_top, parse_effect, 4};
    case "direction"_name: return {left_to_right, parse_zero_keyword<"rtl"_name>};
    case "unicode-bidi"_name:
      return {bidi_normal, parse_zero_keyword<"bidi-override"_name, "isolate-override"_name>};
    case "text-align"_name: return {alignment_effect, parse_effect};
    case "box-shadow"_name: case "border-image"_name: case "backdrop-filter"_name:
      return {background_image, parse_effect};
    case "background-clip"_name: case "-webkit-background-clip"_name: case "text-shadow"_name:
    case "-webkit-text-stroke"_name: case "-webkit-text-stroke-width"_name: case "filter"_name:
    case "-webkit-filter"_name: case "mix-blend-mode"_name: return {paint_effect, parse_effect};
    case "transform"_name: case "-webkit-transform"_name: case "scale"_name: case "rotate"_name:
    case "translate"_name: case "zoom"_name: case "inset"_name:
      return {transform_effect, parse_effect};
    case "all"_name: case "animation"_name: case "animation-name"_name:
    case "-webkit-animation"_name:
      return {visibility, parse_effect, static_cast<std::size_t>(count)};
    default: return {};
      // clang-format on
  }
}

bool take_important(std::string_view& value) {
  if (value.empty() || ascii::to_lower(value.back()) != 't') return false;
  const std::size_t mark_index = value.rfind('!');
  if (mark_index == std::string_view::npos ||
      !ascii::equals(ascii::trim(value.substr(mark_index + 1)), "important")) {
    return false;
  }
  value = ascii::trim_end(value.substr(0, mark_index));
  return true;
}

OptionalValue parse_value(const PropertyGrammar& grammar, std::string_view text) {
  if (ascii::equals(text, "inherit")) {
    return grammar.parse == parse_effect ? OptionalValue() : inherit_value;
  }
  if (const OptionalValue value = grammar.parse(text)) return value;
  const bool may_be_valid = text.contains('(') || ascii::starts_with(text, "-webkit-") ||
                            ascii::is_one_of(text, {"initial", "unset", "revert", "revert-layer"});
  return may_be_valid ? OptionalValue(unknown_value) : std::nullopt;
}

}  // namespace

/// Relative units are resolved against default font and viewport sizes.
std::optional<Value> parse_length(std::string_view text) {
  const auto number = css::take_number(text);
  if (!number) return std::nullopt;
  switch (hash_name(text)) {
      // clang-format off
    case ""_name: return Value{.number = *number, .needs_quirks = *number != 0};
    case "px"_name: return Value{*number};
    case "pt"_name: return Value{*number * 4 / 3};
    case "%"_name: case "mm"_name: return Value{*number * 4};
    case "em"_name: case "rem"_name: case "vw"_name: case "vh"_name:
      return Value{*number * default_font_pixels};
    default: break;
      // clang-format on
  }
  if (text.size() > 5 || !std::ranges::all_of(text, ascii::is_letter)) return std::nullopt;
  const bool is_zero = *number == 0 && ascii::is_one_of(text, {"cm", "in", "pc", "ex", "ch"});
  return is_zero ? Value{0} : unknown_value;
}

void add_declaration(std::string_view text, Declarations& declarations) {
  std::string buffer;
  text = css::normalize_value(text, buffer);
  const PropertyGrammar grammar =
      get_grammar(hash_name(ascii::trim_end(ascii::take_until(text, ':'))));
  if (!grammar.parse) return;
  if (declarations.size() > max_declarations) throw ComplexityError();
  text = ascii::trim(text);
  const bool is_important = take_important(text) || grammar.parse == parse_effect;
  const bool is_per_side = grammar.count == 4 && grammar.parse != parse_effect;
  std::array<Value, 4> values;
  std::size_t count = 0;
  while (!text.empty()) {
    const OptionalValue value =
        parse_value(grammar, is_per_side ? css::take_word(text) : std::exchange(text, {}));
    if (!value || count == values.size()) return;
    values[count++] = *value;
  }
  for (std::size_t i = 0; count > 0 && i < grammar.count; ++i) {
    // An omitted side has the value of the opposite side.
    declarations.push_back({static_cast<Property>(static_cast<std::size_t>(grammar.first) + i),
                            values[i < count ? i : (i % 2) % count], is_important});
  }
}

Declarations parse_declarations(std::string_view text) {
  Declarations declarations;
  declarations.reserve(text.empty() ? 0 : 16);
  while (!text.empty()) {
    add_declaration(css::take_item(text, css::delimiter_set<';'>), declarations);
  }
  return declarations;
}

}  // namespace hamlet::html
