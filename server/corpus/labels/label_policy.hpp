#pragma once

#include <optional>
#include <string_view>

#include "server/corpus/labels/label_info.hpp"
#include "server/corpus/location.hpp"

/// Decides what may be trained, from a source's own labels and the label that the caller requested.
namespace hamlet::corpus {

/// Returns why a message with `info` is excluded from training, or "" if it is not.
std::string_view find_exclusion_cause(const LabelInfo& info, std::optional<Label> requested_label);

/// The labels that occur in one source. Not thread-safe.
class LabelSummary {
 public:
  void add_message(const LabelInfo& info, const Location& location);

  bool has_labels() const { return first_location_.ham || first_location_.spam || has_junk_; }

  /// Throws missing_label or label_conflict if the source at `path` must not be trained at all.
  void check_labels(std::optional<Label> requested_label, std::string_view path) const;

 private:
  PerLabel<std::optional<Location>> first_location_;  ///< Excludes Junk mailboxes.
  bool has_junk_ = false;
};

}  // namespace hamlet::corpus
