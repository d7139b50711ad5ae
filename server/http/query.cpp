#include "server/http/query.hpp"

#include <algorithm>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "classifier/text/percent_encoding.hpp"
#include "server/common/number.hpp"
#include "server/http/problem.hpp"

namespace hamlet::http {
namespace {

template <typename Number>
std::optional<Number> parse_parameter(std::string_view name, std::optional<std::string_view> text,
                                      std::string_view expected) {
  if (!text) return std::nullopt;
  if (const std::optional<Number> number = parse_number<Number>(*text)) return number;
  throw Error(ErrorCode::invalid_argument,
              format_text("`{}` must be {}, not {}.", name, expected, quote_text(*text)));
}

}  // namespace

Query::Query(std::string_view encoded) {
  while (!encoded.empty()) {
    std::string_view value = ascii::take_until(encoded, '&');
    if (value.empty()) continue;
    std::string name = decode_url_component(ascii::take_until(value, '='));
    // A model name contains no space, but may contain a plus sign: ann+lists@example.org.
    const bool plus_is_space = name != "model";
    parameters_.push_back({std::move(name), decode_url_component(value, plus_is_space)});
  }
}

void Query::validate_names(const std::vector<std::string_view>& known) const {
  for (const auto& [name, value] : parameters_) {
    if (!std::ranges::contains(known, name)) {
      const std::string known_list = known.empty() ? "none" : join_strings(known, ", ");
      throw Error(ErrorCode::unknown_parameter,
                  format_text("There is no parameter {}. This route takes {}.", quote_text(name),
                              known_list));
    }
    if (std::ranges::count(parameters_, name, &Parameter::name) > 1) {
      throw Error(ErrorCode::invalid_argument, format_text("Give `{}` only once.", name));
    }
  }
}

std::optional<std::string_view> Query::get_text(std::string_view name) const {
  const auto found = std::ranges::find(parameters_, name, &Parameter::name);
  if (found == parameters_.end()) return std::nullopt;
  return found->value;
}

std::optional<double> Query::get_number(std::string_view name) const {
  return parse_parameter<double>(name, get_text(name), "a number, such as 0.1");
}

std::optional<std::size_t> Query::get_count(std::string_view name) const {
  return parse_parameter<std::size_t>(name, get_text(name), "a non-negative integer, such as 10");
}

bool Query::get_flag(std::string_view name) const {
  const std::string_view value = get_text(name).value_or("false");
  if (value.empty() || value == "1" || ascii::equals(value, "true")) return true;
  if (value == "0" || ascii::equals(value, "false")) return false;
  throw Error(ErrorCode::invalid_argument,
              format_text("`{}` must be true or false, not {}.", name, quote_text(value)));
}

std::string decode_url_component(std::string_view encoded, bool plus_is_space) {
  std::string text(encoded);
  if (plus_is_space) std::ranges::replace(text, '+', ' ');
  std::string decoded = percent_decode(text);
  // Each valid escape shortens the text by two bytes.
  if (std::ssize(text) - std::ssize(decoded) == 2 * std::ranges::count(text, '%')) return decoded;
  throw Error(ErrorCode::invalid_argument,
              format_text("In a URL, write % as %25: {}.", quote_text(encoded)));
}

}  // namespace hamlet::http
