#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// application/x-www-form-urlencoded, which is also curl's default type for any other body.
namespace hamlet::corpus {

/// Whether a body that starts with `head` is a form, and not mail, text or a corpus.
bool is_url_encoded(std::string_view head);

/// Returns the decoded names and values. Unescaped characters, as in `curl -d 'text=R & D, 5%'`,
/// are kept. Throws too_large for more than max_form_parts fields.
std::vector<std::pair<std::string, std::string>> parse_url_encoded(std::string_view body);

}  // namespace hamlet::corpus
