#pragma once

#include <expected>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>

#include "server/corpus/labels/index.hpp"
#include "server/corpus/labels/label_info.hpp"
#include "server/corpus/records/record.hpp"
#include "server/corpus/source_file.hpp"

namespace hamlet::corpus {

/// Finds the labels that one source gives its own messages. In order of precedence:
///
///   1. a record's label column, or the header flags of a message in an mbox
///   2. an `index` file
///   3. a form field
///   4. the innermost directory or mbox name below the path that the caller wrote
///   5. that path's own name, unless a label was requested, so that spam.mbox can be relabelled
///
/// A result can depend on later files, so it is final only after every file has been resolved once.
/// label_policy.hpp compares the results with the requested label. Not thread-safe.
class LabelResolver {
 public:
  LabelResolver(std::optional<Label> requested_label, Purpose purpose)
      : requested_label_(requested_label), purpose_(purpose) {}

  std::optional<Label> get_requested_label() const { return requested_label_; }
  Index& get_index() { return index_; }

  LabelInfo resolve_file(const SourceFile& file) { return resolve_path(file, false); }

  /// Unlike that of other files, an mbox's own name counts. `head` is the start of its content.
  LabelInfo resolve_mbox(const SourceFile& file, std::string_view head);

  /// Refines `file_info`, the result for `file`, for one of its records. Returns the cause instead
  /// if the record is invalid.
  std::expected<LabelInfo, std::string> resolve_record(const SourceFile& file,
                                                       const LabelInfo& file_info,
                                                       const Record& record) const;

 private:
  LabelInfo resolve_path(const SourceFile& file, bool is_mbox);
  void add_labelled_path(std::string_view path);
  bool has_labelled_descendant(std::string_view path) const;

  std::optional<Label> requested_label_;
  Purpose purpose_;
  Index index_;
  std::unordered_set<std::size_t> ancestor_hashes_;  ///< Of the directories above labelled paths.
};

}  // namespace hamlet::corpus
