#include "server/corpus/labels/label_resolver.hpp"

#include "classifier/text/format.hpp"
#include "server/corpus/bytes/decode.hpp"
#include "server/corpus/labels/label_text.hpp"
#include "server/corpus/limits.hpp"
#include "server/corpus/mailboxes/mailbox.hpp"
#include "server/corpus/path.hpp"

namespace hamlet::corpus {

LabelInfo LabelResolver::resolve_mbox(const SourceFile& file, std::string_view head) {
  return resolve_path(file, !is_takeout_all_mail(file.path, head));
}

std::expected<LabelInfo, std::string> LabelResolver::resolve_record(const SourceFile& file,
                                                                    const LabelInfo& file_info,
                                                                    const Record& record) const {
  if (!record.error.empty()) return std::unexpected(record.error);
  if (record.label) {
    const std::optional<Label> label = parse_label_cell(*record.label, record.label_column);
    if (label || purpose_ != Purpose::train) return LabelInfo{.label = label};
    return std::unexpected(format_text("its label {} is not spam or ham, 1 or 0, true or false",
                                       quote_excerpt(*record.label)));
  }
  if (record.unit != Location::Unit::message || purpose_ != Purpose::train) return file_info;
  LabelInfo info = apply_header_flags(file_info, *record.mail);
  // The caller chose this one message, and its sender may have forged the deletion flag.
  if (record.is_only && file.selection != Selection::discovered) {
    info.is_deleted = file_info.is_deleted;
  }
  return info;
}

LabelInfo LabelResolver::resolve_path(const SourceFile& file, bool is_mbox) {
  if (const Index::Entry* entry = index_.mark_found(file.path)) {
    return {.label = entry->label, .index_position = entry->position};
  }
  const std::string_view root = file.path.substr(0, file.root_length);
  const std::string_view relative_path = file.path.substr(root.size());
  LabelInfo info = get_path_label_info(relative_path, is_mbox);
  if (file.selection == Selection::discovered && has_maildir_trash_flag(file.path)) {
    info.is_deleted = true;
  }
  const bool may_have_lost_index =
      file.is_in_damaged_archive && !info.label && !is_mbox && !is_in_maildir(file.path);
  if (file.form_label) {
    info = {.label = file.form_label, .is_deleted = info.is_deleted};
  } else if (!requested_label_) {
    const std::string_view labelled_path =
        file.path.substr(0, root.size() + find_labelled_prefix(relative_path, is_mbox).size());
    if (labelled_path == root && (is_mbox || !relative_path.empty())) {
      info.label = find_label_in_name(get_base_name(root));
    }
    if (info.label) add_labelled_path(labelled_path);
    // The name spam-corpus is no label if that directory contains labelled ones.
    if (info.label && has_labelled_descendant(labelled_path)) info = {};
  }
  info.may_have_lost_index = may_have_lost_index;
  return info;
}

void LabelResolver::add_labelled_path(std::string_view path) {
  for (path = get_parent(path); !path.empty() && ancestor_hashes_.size() < max_archive_entries;
       path = get_parent(path)) {
    ancestor_hashes_.insert(std::hash<std::string_view>()(path));
  }
}

bool LabelResolver::has_labelled_descendant(std::string_view path) const {
  return ancestor_hashes_.contains(std::hash<std::string_view>()(path));
}

}  // namespace hamlet::corpus
