#pragma once

#include <string>
#include <string_view>

#include "classifier/parser_version.hpp"

/// Charset detection and conversion. Thread-safe.
namespace hamlet {

/// Returns ICU's name for the charset `label`, or nullptr. As in browsers, a label means its
/// superset: iso-8859-1 is windows-1252, and gb2312 is gb18030.
const char* find_icu_charset(std::string_view label);

/// Converts `bytes` to UTF-8. `label` is interpreted as in the WHATWG Encoding Standard, and a
/// byte-order mark overrides it. Other labels are used if ICU knows them and they are
/// ASCII-compatible.
///
/// With no usable label, or with us-ascii on valid UTF-8, returns `bytes` unvalidated:
/// normalize_text() replaces ill-formed sequences. The result points into `bytes` or `buffer`, and
/// `bytes` may point into `buffer`.
std::string_view to_utf8(std::string_view bytes, std::string_view label, std::string& buffer,
                         ParserVersion version = ParserVersion::current);

bool is_utf8(std::string_view bytes);

constexpr bool has_utf16_bom(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

/// Removes a leading UTF-8 byte-order mark.
constexpr std::string_view strip_bom(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

}  // namespace hamlet
