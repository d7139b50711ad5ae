#pragma once

#include <string>
#include <string_view>

namespace hamlet {

/// Whether `location` is a PostgreSQL URL. Anything else names an SQLite file.
bool is_postgres_url(std::string_view location);

/// Returns `location` with no password in it, for logs and errors.
std::string redact_location(std::string_view location);

/// Throws if `location` is malformed such that part of a password could be parsed, and logged, as
/// a host or file name.
void validate_location(std::string_view location);

}  // namespace hamlet
