#pragma once

#include <span>
#include <string_view>

#include "server/corpus/labels/label_info.hpp"

/// The conventions by which mail programs store messages and mark them as junk or deleted.
namespace hamlet::corpus {

/// Whether `path` is in a Maildir's cur or new.
bool is_in_maildir(std::string_view path);

/// Whether `path` is an unfinished delivery in a Maildir's tmp, whose name begins with a Unix time.
bool is_in_maildir_tmp(std::string_view path);

/// Whether the flags that end a Maildir file's name, as in ":2,ST", include T.
bool has_maildir_trash_flag(std::string_view path);

/// Returns `path` up to its innermost component with a label, or "". The file's own name counts
/// only if `is_mbox`.
std::string_view find_labelled_prefix(std::string_view path, bool is_mbox);

/// Returns what the directory and mailbox names in `path` imply.
LabelInfo get_path_label_info(std::string_view path, bool is_mbox);

/// Whether these mailbox names imply different labels or states, as Inbox and Junk do.
bool has_mixed_mailboxes(std::span<const std::string_view> names);

/// Whether the mbox that begins with `head` is Google Takeout's "All mail Including Spam and
/// Trash", whose name must not count.
bool is_takeout_all_mail(std::string_view path, std::string_view head);

/// Removes the length line and the property list that Apple Mail puts around a message. Returns any
/// other `file` unchanged.
std::string_view strip_emlx_frame(std::string_view file);

/// Returns `info` with the junk and deletion flags from the header of `message`, which is in an
/// mbox.
LabelInfo apply_header_flags(LabelInfo info, std::string_view message);

}  // namespace hamlet::corpus
