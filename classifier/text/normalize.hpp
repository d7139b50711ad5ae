#pragma once

#include <string>
#include <string_view>

/// Unicode normalization against obfuscation. Thread-safe.
namespace hamlet {

/// Sets `out` to `text` as valid UTF-8 in NFKC, which maps full-width and mathematical letters to
/// plain ones. Also removes invisible characters and decorative marks, replaces confusables with
/// Latin letters and whitespace with ASCII. Case is preserved.
void normalize_text(std::string_view text, std::string& out);

/// Sets `out` to the Unicode case folding of the normalized `text`.
void fold_case(std::string_view text, std::string& out);

}  // namespace hamlet
