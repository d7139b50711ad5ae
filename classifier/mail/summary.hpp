#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "classifier/mail/message.hpp"

namespace hamlet {

/// The longest address that SMTP carries (RFC 5321, 4.5.3.1.3).
inline constexpr std::size_t max_address_bytes = 254;
inline constexpr std::size_t max_subject_bytes = 200;

/// Identifies a message to a user. Both strings are untrusted and may contain any bytes.
struct MessageSummary {
  std::string from{};     ///< The address only, in lower case. May be empty.
  std::string subject{};  ///< Decoded.
  /// The message failed DMARC, or has several From addresses, which DMARC does not authenticate.
  bool may_be_forged = false;
};

/// Thread-safe.
MessageSummary summarize_message(const ParsedMessage& message);

}  // namespace hamlet
