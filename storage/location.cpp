#include "storage/location.hpp"

#include "classifier/text/format.hpp"
#include "storage/error.hpp"

namespace hamlet {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view scheme_end = "://";

/// Returns what follows the scheme, or an empty string if `location` is not a URL.
std::string_view strip_scheme(std::string_view location) {
  const std::size_t at = location.find(scheme_end);
  return at == npos ? "" : location.substr(at + scheme_end.size());
}

/// Whether it is unclear where the credentials end.
bool is_ambiguous(std::string_view rest) {
  const std::size_t at = rest.rfind('@');
  return at != npos && rest.find_first_of("@/?") < at;
}

}  // namespace

bool is_postgres_url(std::string_view location) {
  return location.starts_with("postgresql://") || location.starts_with("postgres://");
}

std::string redact_location(std::string_view location) {
  std::string_view rest = strip_scheme(location);
  const std::string_view start = location.substr(0, location.size() - rest.size());
  if (const std::size_t at = start.find("password="); at != npos) {
    return format_text("{}...", start.substr(0, at));
  }
  if (is_ambiguous(rest)) return format_text("{}...", start);

  rest = rest.substr(0, rest.find('?'));
  const std::size_t at = rest.find('@');
  if (at == npos) return format_text("{}{}", start, rest);
  return format_text("{}{}{}", start, rest.substr(0, rest.find_first_of(":@")), rest.substr(at));
}

void validate_location(std::string_view location) {
  if (is_postgres_url(location)) {
    if (!is_ambiguous(strip_scheme(location))) return;
    throw Error(ErrorCode::invalid_database,
                "The PostgreSQL URL is ambiguous: within a name or a password, write @ as "
                "%40, / as %2F and ? as %3F");
  }
  if (location.empty() || location.contains(scheme_end) || location.contains("password=")) {
    throw Error(ErrorCode::invalid_database,
                format_text("'{}' is neither a file name nor a postgresql:// URL",
                            redact_location(location)));
  }
}

}  // namespace hamlet
