#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "classifier/limits.hpp"

/// Lenient RFC 5322 header parsing. Thread-safe.
namespace hamlet {

struct HeaderField {
  std::string_view name;
  std::string_view value;  ///< Trimmed, but still folded and encoded.
};

/// The header and body of a message or MIME part. It borrows from the parsed bytes.
struct Entity {
  std::vector<HeaderField> header{};
  std::vector<std::string_view> malformed_lines{};  ///< Header lines that are not fields.
  std::string_view body{};

  /// Returns the value of the first field called `lower_case_name`, or an empty string.
  std::string_view get_field(std::string_view lower_case_name) const;
};

/// How many mail-specific fields, such as Subject or Received, is_mail() requires. The last two
/// also accept a header whose first line is malformed or an uncommon field.
enum class HeaderEvidence : std::uint8_t { first_field, two_fields, any_field };

bool is_mail(std::string_view text, HeaderEvidence evidence = HeaderEvidence::first_field);

/// Accepts any `bytes`, with LF or CRLF line ends. The header ends at a blank line or else after
/// the last field. Without a known field, all of `bytes` is the body.
Entity parse_entity(std::string_view bytes, LimitsReached& limits);

/// Removes a leading byte-order mark and mbox "From " line.
std::string_view strip_envelope(std::string_view message);

}  // namespace hamlet
