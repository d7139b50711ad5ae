#include "server/cli/values.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "server/common/number.hpp"
#include "storage/error.hpp"

namespace hamlet::cli {
namespace {

[[noreturn]] void reject_value(std::string_view text, std::string_view expected) {
  throw Error(ErrorCode::invalid_argument, format_text("Expected {}, not '{}'.", expected, text));
}

struct Unit {
  std::string_view name;
  std::uint64_t size;
};

constexpr std::array<Unit, 5> time_units{{{"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}}};

/// A century: a much longer duration would overflow a clock that counts nanoseconds.
constexpr std::uint64_t max_seconds = std::chrono::seconds(std::chrono::years(100)).count();

std::uint64_t parse_quantity(std::string_view text, std::span<const Unit> units,
                             std::uint64_t max_value, std::string_view expected) {
  std::string_view rest = text;
  const auto amount =
      parse_number<std::uint64_t>(ascii::take_while(rest, ascii::is_digit)).value_or(0);
  const auto unit = std::ranges::find(units, ascii::trim(rest), &Unit::name);
  if (unit == units.end() || amount == 0 || amount > max_value / unit->size)
    reject_value(text, expected);
  return amount * unit->size;
}

}  // namespace

bool parse_flag(std::string_view text) {
  const std::string word = ascii::to_lower(text);
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  reject_value(text, "true or false");
}

unsigned parse_count(std::string_view text, unsigned min_value, unsigned max_value) {
  const std::optional<unsigned> count = parse_number<unsigned>(text);
  if (count && *count >= min_value && *count <= max_value) return *count;
  reject_value(text, format_text("an integer from {} to {}", min_value, max_value));
}

double parse_fraction(std::string_view text) {
  const std::optional<double> fraction = parse_number<double>(text);
  if (fraction && *fraction >= 0 && *fraction < 1) return *fraction;
  reject_value(text, "a number between 0 and 1, such as 0.1");
}

double parse_score(std::string_view text) {
  const std::optional<double> score = parse_number<double>(text);
  if (score && std::isfinite(*score)) return *score;
  reject_value(text, "a score, such as 10");
}

std::size_t parse_size(std::string_view text) {
  constexpr std::array<Unit, 4> units{
      {{"", 1}, {"K", 1U << 10U}, {"M", 1U << 20U}, {"G", 1U << 30U}}};
  constexpr std::uint64_t pebibyte = std::uint64_t{1} << 50U;
  return parse_quantity(text, units, pebibyte, "a number of bytes, or of K, M or G, such as 512M");
}

std::chrono::seconds parse_duration(std::string_view text) {
  return std::chrono::seconds(parse_quantity(text, time_units, max_seconds,
                                             "a number of seconds, or of m, h or d, such as 5m"));
}

std::chrono::seconds parse_age(std::string_view text) {
  return std::chrono::seconds(parse_quantity(text, std::span(time_units).subspan(1), max_seconds,
                                             "an age with its unit (s, m, h or d), such as 90d"));
}

std::vector<std::string> split_list(std::string_view text) {
  const auto is_separator = [](char c) { return c == ',' || ascii::is_space(c); };
  std::vector<std::string> items;
  for (ascii::take_while(text, is_separator); !text.empty();
       ascii::take_while(text, is_separator)) {
    items.emplace_back(ascii::take_before(text, is_separator));
  }
  return items;
}

}  // namespace hamlet::cli
