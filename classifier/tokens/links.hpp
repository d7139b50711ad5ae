#pragma once

#include <string_view>

#include "classifier/tokens/token_set.hpp"

/// Tokens from URLs and host names. Thread-safe for distinct TokenSets.
namespace hamlet {

/// Adds a host name and its parent domains, or an IPv4 address and its network prefixes.
void add_host(std::string_view raw_host, const Scope& scope, TokenSet& tokens);

/// Adds the scheme, host and first path words of `address`, and of any URL embedded in it.
void add_link(std::string_view address, TokenSet& tokens);

}  // namespace hamlet
