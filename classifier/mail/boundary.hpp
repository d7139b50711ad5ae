#pragma once

#include <optional>
#include <string_view>

#include "classifier/parser_version.hpp"

/// Multipart boundaries. Thread-safe.
namespace hamlet {

/// The text before and after a multipart's delimiter line.
struct Delimiter {
  std::string_view before;
  std::string_view after;
  bool is_last = false;
};

/// Finds the first line of `body` that starts with `dashed_boundary` (RFC 2046, 5.1.1). Skips the
/// lines of a nested boundary that has `dashed_boundary` as a prefix, which some mailers generate.
std::optional<Delimiter> find_delimiter(std::string_view body, std::string_view dashed_boundary,
                                        ParserVersion version);

/// For a missing or wrong boundary parameter: returns the first line of `body` that starts with
/// "--" and precedes a Content-* field, or an empty string.
std::string_view guess_boundary(std::string_view body);

}  // namespace hamlet
