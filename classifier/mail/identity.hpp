#pragma once

#include <string>
#include <string_view>

#include "classifier/digest.hpp"
#include "classifier/mail/header.hpp"

/// Message identifiers. Thread-safe.
namespace hamlet {

/// Hashes From, Date, Message-ID, the decoded subject without filter tags, and the body. Message-ID
/// alone is insufficient, since spammers reuse it. `mail` is parse_mime(canonical_message).
Digest compute_digest(std::string_view canonical_message, const Entity& mail);

/// Returns the Message-ID field, truncated and restricted to printable ASCII for logs and headers.
std::string get_printable_message_id(const Entity& message);

}  // namespace hamlet
