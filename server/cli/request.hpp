#pragma once

#include <map>
#include <string>
#include <string_view>

namespace hamlet::cli {

/// Maps the name of a query parameter to its value, which is not percent-encoded.
using Parameters = std::map<std::string_view, std::string>;

/// A call of the HTTP API, as docs/api.md describes it.
struct Request {
  const char* method = "GET";
  std::string path;  ///< Percent-encoded.
  Parameters parameters{};
  std::string_view body{};

  /// Returns the path and the query string.
  std::string format_target() const;
};

/// Escapes every byte that is not an unreserved character of RFC 3986.
std::string percent_encode(std::string_view text);

}  // namespace hamlet::cli
