#pragma once

#include <string>
#include <string_view>

#include "classifier/digest.hpp"
#include "classifier/mail/mime.hpp"

namespace hamlet {

struct ParsedMessage {
  Digest id;
  Part root;
  std::string charset{};  ///< Of the first leaf part. It also applies to raw bytes in the header.
  std::string subject{};  ///< The first Subject field, decoded.
  std::string from{};     ///< The first From field, decoded.
};

/// Canonicalizes and parses any `bytes` as one message. The result points into `bytes` or `buffer`.
/// Thread-safe.
ParsedMessage parse_message(std::string_view bytes, std::string& buffer, LimitsReached& limits);

}  // namespace hamlet
