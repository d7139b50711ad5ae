#pragma once

#include <string>
#include <string_view>

namespace hamlet {

/// Replaces each "%" and two hexadecimal digits in `text` with that byte (RFC 3986, 2.1). Invalid
/// escapes and "+" are unchanged. Thread-safe.
std::string percent_decode(std::string_view text);

}  // namespace hamlet
