#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// Character references. Thread-safe.
namespace hamlet::html {

/// In an attribute, the "&copy" of "?a=1&copy=2" is not decoded.
enum class EntityContext : std::uint8_t { text, attribute };

/// Appends `text` to `out`, decoding named and numeric character references to UTF-8.
void decode_entities(std::string_view text, std::string& out,
                     EntityContext context = EntityContext::text);

}  // namespace hamlet::html
