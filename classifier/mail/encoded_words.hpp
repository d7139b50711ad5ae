#pragma once

#include <string>
#include <string_view>

#include "classifier/parser_version.hpp"

/// RFC 2047 header field decoding. Thread-safe.
namespace hamlet {

/// Whether `value` has an ISO-2022 escape or bytes that are not valid UTF-8.
bool needs_charset(std::string_view value);

/// Returns `value` as UTF-8, with encoded words decoded. If needs_charset(value), it is first
/// converted from `charset`, that of the message's text. The result points into `value` or
/// `buffer`.
std::string_view decode_field(std::string_view value, std::string_view charset, std::string& buffer,
                              ParserVersion version = ParserVersion::current);

}  // namespace hamlet
