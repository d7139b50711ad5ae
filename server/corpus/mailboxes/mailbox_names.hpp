#pragma once

#include <optional>
#include <string_view>

#include "classifier/label.hpp"

/// Mail programs name the junk and trash mailboxes in the user's language.
namespace hamlet::corpus {

/// These match `name` as a whole.
bool is_junk_name(std::string_view name);
bool is_trash_name(std::string_view name);

/// These also match words within a name, which may be in IMAP's UTF-7, as in a Maildir.
std::optional<Label> find_mailbox_label(std::string_view name);
bool has_trash_component(std::string_view path);

}  // namespace hamlet::corpus
