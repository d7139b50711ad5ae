#pragma once

#include <string_view>

/// Host names in header fields, as the tokenizer reads them. Released tokens depend on these rules.
namespace hamlet {

/// Returns the word after `lower_case_keyword` in a Received field, outside comments (RFC
/// 5321, 4.4).
std::string_view find_received_clause(std::string_view received,
                                      std::string_view lower_case_keyword);

/// Returns the host name or IPv4 address that `text` ends with, as in "<user@example.org>,".
std::string_view find_trailing_host(std::string_view text);

/// Shortens `host` to its approximate domain or network: "example.co.jp" or "192.0.2.".
std::string_view shorten_host(std::string_view host);

}  // namespace hamlet
