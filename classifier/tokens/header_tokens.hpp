#pragma once

#include <string_view>

#include "classifier/mail/message.hpp"
#include "classifier/tokens/token_set.hpp"
#include "classifier/tokens/tokenizer.hpp"

/// Tokens from header fields. Thread-safe for distinct TokenSets.
namespace hamlet {

/// Adds the token that identifies the mailing list or sender, which add_header_tokens() also
/// yields.
SenderKind add_sender_token(const Entity& message, TokenSet& tokens);

/// Adds the field names, their values and the hosts in them. Dates and serial numbers yield only
/// their shape: otherwise a model trained on old ham and recent spam would learn the date.
void add_header_tokens(const ParsedMessage& message, TokenSet& tokens);

/// Sets the members of `features` that describe the recipients, once add_header_tokens() has run.
void read_recipients(const Entity& message, std::uint64_t seed, TokenSet& tokens,
                     Features& features);

}  // namespace hamlet
