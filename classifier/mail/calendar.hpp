#pragma once

#include <string>
#include <string_view>

/// iCalendar (RFC 5545). Thread-safe.
namespace hamlet {

bool is_calendar(std::string_view text);

/// Returns the properties that a client displays: titles, descriptions, locations, organizers and
/// links, but no ids or times. The result is HTML because Outlook adds an HTML description.
std::string convert_calendar_to_html(std::string_view calendar);

}  // namespace hamlet
