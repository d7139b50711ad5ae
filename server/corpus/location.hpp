#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hamlet::corpus {

/// Where a message or a skipped item is in its source.
struct Location {
  enum class Unit : std::uint8_t {
    file,     ///< The whole file.
    message,  ///< Of an mbox.
    line,     ///< Of a table or of JSON Lines.
    item,     ///< Of a JSON array.
  };

  /// The path, which continues into archives: "mail.zip/ham/1.eml". Empty for a request body or
  /// standard input. Valid UTF-8 with no control characters.
  std::string file{};
  Unit unit = Unit::file;
  std::uint64_t number = 0;      ///< Of the unit, from 1. Is 0 for Unit::file.
  std::uint64_t attachment = 0;  ///< From 1 with Options::attached, else 0.

  bool operator==(const Location&) const = default;
};

/// Returns text such as "1.eml", "inbox.mbox message 3 attachment 1" or "line 2". A whole file with
/// no name is "message".
std::string to_string(const Location& location);

/// The extended attribute of a pax archive entry that contains serialize_location(). A client that
/// repacks a corpus sets it, and the reader reports that location instead of the entry's path.
inline constexpr const char* location_attribute = "hamlet.location";

/// Returns `location` as JSON.
std::string serialize_location(const Location& location);

/// Returns nullopt if `json` is not a result of serialize_location().
std::optional<Location> parse_location(std::string_view json);

}  // namespace hamlet::corpus
