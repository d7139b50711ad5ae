#include "server/corpus/location.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <nlohmann/json.hpp>

#include "classifier/text/format.hpp"
#include "server/corpus/bytes/decode.hpp"

namespace hamlet::corpus {
namespace {

/// Indexed by Location::Unit.
constexpr auto unit_names = std::to_array<std::string_view>({"file", "message", "line", "item"});

/// Above any result of serialize_location(), whose `file` has at most about 3 KiB.
constexpr std::size_t max_location_bytes = 8 * 1024;

std::string_view get_unit_name(Location::Unit unit) { return unit_names[std::to_underlying(unit)]; }

}  // namespace

std::string to_string(const Location& location) {
  std::string text = location.file;
  if (location.unit != Location::Unit::file) {
    append_text(text, "{}{} {}", text.empty() ? "" : " ", get_unit_name(location.unit),
                location.number);
  }
  if (text.empty()) text = "message";
  if (location.attachment > 0) append_text(text, " attachment {}", location.attachment);
  return text;
}

std::string serialize_location(const Location& location) {
  return nlohmann::json{{"file", location.file},
                        {"unit", get_unit_name(location.unit)},
                        {"number", location.number},
                        {"attachment", location.attachment}}
      .dump();
}

std::optional<Location> parse_location(std::string_view json) {
  if (json.empty() || json.size() > max_location_bytes) return std::nullopt;
  try {
    const nlohmann::json object = nlohmann::json::parse(json);
    const auto* unit = std::ranges::find(unit_names, object.at("unit").get<std::string>());
    if (unit == unit_names.end()) return std::nullopt;
    return Location{.file = make_printable(object.at("file").get<std::string>()),
                    .unit = static_cast<Location::Unit>(unit - unit_names.begin()),
                    .number = object.at("number").get<std::uint64_t>(),
                    .attachment = object.at("attachment").get<std::uint64_t>()};
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace hamlet::corpus
