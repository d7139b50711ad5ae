#include "server/corpus/mailboxes/mailbox.hpp"

#include <charconv>

#include "classifier/mail/encoded_words.hpp"
#include "classifier/mail/header.hpp"
#include "server/corpus/mailboxes/mailbox_names.hpp"
#include "server/corpus/path.hpp"
#include "server/corpus/words.hpp"

namespace hamlet::corpus {
namespace {

// From Thunderbird's nsMsgMessageFlags.idl.
constexpr unsigned mozilla_expunged = 0x0008;
constexpr unsigned mozilla_imap_deleted = 0x00200000;

constexpr std::string_view gmail_labels = "x-gmail-labels";

bool has_flag(std::string_view hex, unsigned flag) {
  unsigned flags = 0;
  std::from_chars(hex.data(), hex.data() + hex.size(), flags, 16);
  return (flags & flag) != 0;
}

/// `flags` is the X-Status field that mutt and Dovecot write.
bool is_flagged_deleted(std::string_view flags) {
  return flags.contains('D') && flags.find_first_not_of("ADFT ") == std::string_view::npos;
}

/// Takeout separates labels with commas, and quotes those that contain one.
std::string_view take_gmail_label(std::string_view& labels) {
  bool is_quoted = false;
  const std::string_view label = ascii::take_while(labels, [&](char c) {
    is_quoted = is_quoted != (c == '"');
    return is_quoted || c != ',';
  });
  ascii::take_until(labels, ',');
  const std::string_view trimmed = ascii::trim(label);
  return trimmed.size() > 1 && trimmed.starts_with('"') ? trimmed.substr(1, trimmed.size() - 2)
                                                        : trimmed;
}

}  // namespace

bool is_in_maildir(std::string_view path) {
  const std::string_view directory = get_base_name(get_parent(path));
  return (directory == "cur" || directory == "new") && !get_base_name(path).starts_with('.');
}

bool is_in_maildir_tmp(std::string_view path) {
  constexpr std::size_t time_digits = 10;
  std::string_view name = get_base_name(path);
  return get_base_name(get_parent(path)) == "tmp" &&
         ascii::take_while(name, ascii::is_digit).size() == time_digits && name.starts_with('.');
}

bool has_maildir_trash_flag(std::string_view path) {
  const std::string_view name = get_base_name(path);
  const std::size_t flags = name.rfind("2,");
  return is_in_maildir(path) && flags != std::string_view::npos && flags > 0 &&
         !ascii::is_alnum(name[flags - 1]) && name.find('T', flags) != std::string_view::npos;
}

std::string_view find_labelled_prefix(std::string_view path, bool is_mbox) {
  std::string_view prefix = is_mbox ? path : get_parent(path);
  while (!prefix.empty() && !find_mailbox_label(get_base_name(prefix))) {
    // An inbox does not inherit the label of a parent directory such as spam-corpus.
    if (is_one_of(get_base_name(prefix), {"inbox", "sent"})) return {};
    prefix = get_parent(prefix);
  }
  return prefix;
}

LabelInfo get_path_label_info(std::string_view path, bool is_mbox) {
  const std::string_view prefix = find_labelled_prefix(path, is_mbox);
  const std::optional<Label> label = find_mailbox_label(get_base_name(prefix));
  const bool is_mailbox = is_one_of(get_extension(prefix), {"mbox", "sbd"}) ||
                          (is_mbox ? prefix == path : is_in_maildir(path));
  return {.label = label,
          .is_in_junk = is_mailbox && label == Label::spam,
          .is_deleted = has_trash_component(is_mbox ? path : get_parent(path))};
}

bool has_mixed_mailboxes(std::span<const std::string_view> names) {
  const auto get_info = [](std::string_view name) { return get_path_label_info(name, true); };
  return std::ranges::adjacent_find(names, std::not_equal_to(), get_info) != names.end();
}

bool is_takeout_all_mail(std::string_view path, std::string_view head) {
  // The name is a sentence in the user's language, unlike a mailbox name.
  constexpr std::size_t max_mailbox_name_words = 4;
  if (split_words(get_base_name(path)).size() <= max_mailbox_name_words) return false;
  ascii::take_until(head, '\n');
  LimitsReached ignored;
  const Entity first = parse_entity(head, ignored);
  return !first.get_field(gmail_labels).empty() || !first.get_field("x-gm-thrid").empty();
}

std::string_view strip_emlx_frame(std::string_view file) {
  std::string_view rest = file;
  const std::string_view digits = ascii::take_while(rest, ascii::is_digit);
  if (digits.empty() || !ascii::trim(ascii::take_until(rest, '\n')).empty()) return file;
  std::size_t length = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), length);
  const bool has_plist =
      length < rest.size() && ascii::trim(rest.substr(length)).starts_with("<?xml");
  return has_plist ? rest.substr(0, length) : file;
}

LabelInfo apply_header_flags(LabelInfo info, std::string_view message) {
  LimitsReached ignored;
  const Entity entity = parse_entity(message, ignored);
  info.is_deleted = info.is_deleted ||
                    has_flag(entity.get_field("x-mozilla-status"), mozilla_expunged) ||
                    has_flag(entity.get_field("x-mozilla-status2"), mozilla_imap_deleted) ||
                    is_flagged_deleted(entity.get_field("x-status"));
  std::string buffer;
  std::string_view labels = decode_field(entity.get_field(gmail_labels), "", buffer);
  while (!labels.empty()) {
    const std::string_view name = take_gmail_label(labels);
    info.is_deleted = info.is_deleted || is_trash_name(name);
    if (is_junk_name(name)) {
      info.label = Label::spam;
      info.is_in_junk = true;
    }
  }
  return info;
}

}  // namespace hamlet::corpus
