#pragma once

#include <string>
#include <string_view>

#include "server/corpus/bytes/input.hpp"

namespace hamlet::corpus {

/// Throws invalid_input unless `charset` is empty or known.
void check_charset(std::string_view charset);

/// Returns `encoded` as UTF-8 with no byte-order mark. Such a mark overrides `charset`, whose
/// default is UTF-8. An invalid byte ends the result with an Error that gives its line number.
Input open_as_utf8(Input& encoded, std::string_view charset);

/// Returns `text` in NFKC, where a full-width "A" and a no-break space are ASCII.
std::string normalize_nfkc(std::string_view text);

/// Returns `bytes` as valid UTF-8 with no control characters, truncated to about `max_bytes`.
std::string make_printable(std::string_view bytes, std::size_t max_bytes = 1024);

/// Returns a short printable prefix of `bytes`, in double quotes.
std::string quote_excerpt(std::string_view bytes);

}  // namespace hamlet::corpus
