#pragma once

#include <string>
#include <string_view>

namespace hamlet {

/// A URL as a browser parses it (https://url.spec.whatwg.org/), which is far more lenient than RFC
/// 3986. Sentence punctuation after the host is dropped.
struct Url {
  std::string scheme;  ///< In lower case, with its colon.
  bool has_user = false;
  /// ASCII: punycode for an international name, and canonical notation for an IP address.
  std::string host;
  std::string_view rest;  ///< The path, query and fragment, not decoded.
};

/// Accepts any `address`. For one such as "mailto:a" or "/a", `host` and `rest` are empty. The
/// result points into `address` or `buffer`. Thread-safe.
Url parse_url(std::string_view address, std::string& buffer);

}  // namespace hamlet
