#include "classifier/html/color.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include <boost/unordered/unordered_flat_map.hpp>

#include "classifier/html/css_syntax.hpp"
#include "classifier/html/name_hash.hpp"
#include "classifier/text/ascii.hpp"

namespace hamlet::html {
namespace {

constexpr int max_unreadable_contrast = 16;  ///< Per channel, out of 255.
constexpr int max_unreadable_alpha = 26;

/// Space-separated "name:rrggbb" entries. The value is "?" for a client-defined system color.
constexpr std::string_view color_names =
#include "classifier/html/color_names.inc"
    ;

std::optional<Color> find_named_color(std::string_view name) {
  static const auto colors = [] {
    boost::unordered_flat_map<NameHash, Color> table{{"currentcolor"_name, current_color}};
    for (std::string_view rest = color_names; !rest.empty();) {
      const NameHash key = hash_name(ascii::take_until(rest, ':'));
      table[key] = parse_hex_color(ascii::take_until(rest, ' ')).value_or(Color{});
    }
    return table;
  }();
  const auto found = colors.find(hash_name(name));
  return found == colors.end() ? std::nullopt : std::optional(found->second);
}

/// Three channels and alpha, each in [0, 1] except for a hue.
using Channels = std::array<float, 4>;

/// Divides numbers without a unit by `scale`. Returns nullopt for all but the common syntaxes.
std::optional<Channels> parse_channels(std::string_view arguments, const Channels& scale) {
  const bool has_commas = arguments.contains(',');
  Channels channels{0, 0, 0, 1};
  std::array<bool, 4> is_percentage{};
  for (std::size_t i = 0; i < 3 || (i == 3 && !arguments.empty()); ++i) {
    if (i > 0 && (has_commas || i == 3) && !css::skip_char(arguments, has_commas ? ',' : '/')) {
      return {};
    }
    css::skip_space(arguments);
    const auto number = css::take_number(arguments);
    if (!number) return std::nullopt;
    is_percentage[i] = css::skip_char(arguments, '%');
    if (i == 0 && scale[0] == 360 && ascii::starts_with(arguments, "deg")) {
      arguments.remove_prefix(3);
    }
    channels[i] = *number / (is_percentage[i] ? 100 : scale[i]);
    css::skip_space(arguments);
  }
  // In the comma syntax, hsl() requires two percentages, and rgb() one unit for all channels.
  const bool is_consistent =
      is_percentage[1] == is_percentage[2] &&
      (scale[0] == 360 ? is_percentage[1] : is_percentage[0] == is_percentage[1]);
  if (!arguments.empty() || (has_commas && !is_consistent)) return std::nullopt;
  return channels;
}

Color convert_rgb(const Channels& rgb) {
  const auto get_byte = [&](std::size_t i) {
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(rgb[i], 0.F, 1.F)));
  };
  return {Color::Kind::known, get_byte(0), get_byte(1), get_byte(2), get_byte(3)};
}

/// https://www.w3.org/TR/css-color-4/#hsl-to-rgb
Color convert_hsl(const Channels& hsl) {
  const float lightness = std::clamp(hsl[2], 0.F, 1.F);
  const float half_chroma = std::clamp(hsl[1], 0.F, 1.F) * std::min(lightness, 1 - lightness);
  const auto get_channel = [&](float n) {
    const float k = std::fmod(n + 12 * (hsl[0] - std::floor(hsl[0])), 12.F);
    return lightness - half_chroma * std::clamp(std::min(k - 3, 9 - k), -1.F, 1.F);
  };
  return convert_rgb({get_channel(0), get_channel(8), get_channel(4), hsl[3]});
}

}  // namespace

std::optional<Color> parse_hex_color(std::string_view digits) {
  const std::size_t width = digits.size() > 4 ? 2 : 1;
  const bool has_alpha = digits.size() == 4 * width;
  if ((digits.size() != 3 * width && !has_alpha) ||
      std::ranges::any_of(digits, [](char c) { return ascii::parse_hex_digit(c) < 0; })) {
    return std::nullopt;
  }
  const auto get_byte = [&](std::size_t i) {
    return static_cast<std::uint8_t>(16 * ascii::parse_hex_digit(digits[i * width]) +
                                     ascii::parse_hex_digit(digits[i * width + width - 1]));
  };
  return Color{Color::Kind::known, get_byte(0), get_byte(1), get_byte(2),
               has_alpha ? get_byte(3) : black.alpha};
}

std::optional<Color> parse_color(std::string_view value) {
  if (css::skip_char(value, '#')) return parse_hex_color(value);
  const std::string_view function = value.substr(0, value.find('('));
  const auto arguments = css::get_arguments(value.substr(function.size()), "");
  if (!arguments) return value.starts_with('-') ? Color{} : find_named_color(value);
  if (ascii::is_one_of(function, {"rgb", "rgba"})) {
    if (const auto rgb = parse_channels(*arguments, {255, 255, 255, 1})) return convert_rgb(*rgb);
  } else if (ascii::is_one_of(function, {"hsl", "hsla"})) {
    if (const auto hsl = parse_channels(*arguments, {360, 100, 100, 1})) return convert_hsl(*hsl);
  }
  return Color{};
}

Color parse_legacy_color(std::string_view value) {
  value = ascii::trim(value);
  const bool has_hash_sign = css::skip_char(value, '#');
  const bool is_hex = value.size() == 6 || (has_hash_sign && value.size() == 3);
  auto color = is_hex ? parse_hex_color(value) : std::nullopt;
  if (!color && !has_hash_sign) color = find_named_color(value);
  return color && color->is_known() && color->alpha == black.alpha ? *color : Color{};
}

Color composite_over(Color foreground, Color backdrop) {
  if (!foreground.is_known() || foreground.alpha == 255) return foreground;
  if (!backdrop.is_known() || foreground.alpha == 0) return backdrop;
  const auto mix_channel = [&](int top, int bottom) {
    return static_cast<std::uint8_t>((top * foreground.alpha + bottom * (255 - foreground.alpha)) /
                                     255);
  };
  return {Color::Kind::known, mix_channel(foreground.red, backdrop.red),
          mix_channel(foreground.green, backdrop.green),
          mix_channel(foreground.blue, backdrop.blue)};
}

bool is_unreadable_on(Color text, Color backdrop) {
  if (text.alpha <= max_unreadable_alpha) return true;
  const Color rendered = composite_over(text, backdrop);
  return rendered.is_known() && backdrop.is_known() &&
         std::max({std::abs(rendered.red - backdrop.red), std::abs(rendered.green - backdrop.green),
                   std::abs(rendered.blue - backdrop.blue)}) <= max_unreadable_contrast;
}

}  // namespace hamlet::html
