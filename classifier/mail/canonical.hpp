#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hamlet {

/// Trailing spaces are significant in flowed text and in iCalendar.
enum class TrailingSpace : std::uint8_t { dropped, kept };

/// Reverts the changes of transport and storage: lines end in LF without trailing whitespace, and
/// ">From " quoting is removed. The id and the tokens are computed from this form, so neither
/// depends on the transport. The result points into `buffer`, or into `message` if it is unchanged.
/// Thread-safe.
std::string_view canonicalize_message(std::string_view message, std::string& buffer,
                                      TrailingSpace trailing_space = TrailingSpace::dropped);

}  // namespace hamlet
