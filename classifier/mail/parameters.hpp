#pragma once

#include <string>
#include <string_view>

#include "classifier/parser_version.hpp"

/// Structured field values such as Content-Type. Thread-safe.
namespace hamlet {

/// Returns the value before the parameters, in lower case: "text/html" for `Text/HTML;
/// charset=utf-8`.
std::string parse_main_value(std::string_view field_value);

/// Returns the unquoted value of the parameter `lower_case_name`, or an empty string. RFC 2231
/// sections are joined and converted to UTF-8.
std::string find_parameter(std::string_view field_value, std::string_view lower_case_name,
                           ParserVersion version = ParserVersion::current);

}  // namespace hamlet
