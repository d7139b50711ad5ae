#pragma once

#include <string>
#include <string_view>

/// Transfer decoders that accept malformed input as mail clients do, and append to `out`.
/// Thread-safe.
namespace hamlet {

/// Skips characters outside the alphabet. Padding or a blank line starts a new group of four.
void decode_base64(std::string_view encoded, std::string& out);

/// "=" and two hexadecimal digits give a byte, and "=" at the end of a line is a soft line break.
/// Any other "=" is literal.
void decode_quoted_printable(std::string_view encoded, std::string& out);

/// These overloads write at `next`, which may equal encoded.data(), and return the end of the
/// output.
char* decode_base64(std::string_view encoded, char* next);
char* decode_quoted_printable(std::string_view encoded, char* next);

}  // namespace hamlet
