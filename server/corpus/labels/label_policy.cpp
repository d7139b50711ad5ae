#include "server/corpus/labels/label_policy.hpp"

#include "classifier/text/format.hpp"
#include "server/corpus/bytes/input.hpp"

namespace hamlet::corpus {

std::string_view find_exclusion_cause(const LabelInfo& info, std::optional<Label> requested_label) {
  if (info.is_deleted) return "deleted or moved in its mailbox, so it may be spam or ham";
  if (info.may_have_lost_index) {
    return "its archive is damaged, so an index with its label may be lost";
  }
  if (info.is_in_junk && requested_label == Label::ham) return "marked as spam in its mailbox";
  if (info.label || requested_label) return "";
  return "no label: it is in no spam or ham directory and in no index";
}

void LabelSummary::add_message(const LabelInfo& info, const Location& location) {
  if (info.is_in_junk) {
    has_junk_ = true;
  } else if (info.label && !first_location_[*info.label]) {
    first_location_[*info.label] = location;
  }
}

void LabelSummary::check_labels(std::optional<Label> requested_label, std::string_view path) const {
  if (!requested_label) {
    if (has_labels()) return;
    throw make_input_error(path, ErrorCode::missing_label,
                           "has no labels: no spam and ham directories, no index, and no column of "
                           "spam or ham, 1 or 0, true or false");
  }
  const Label opposite = get_opposite(*requested_label);
  if (const std::optional<Location>& location = first_location_[opposite]) {
    throw make_input_error(
        path, ErrorCode::label_conflict,
        format_text("was given as {} but has its own labels: {} is {}", get_name(*requested_label),
                    to_string(*location), get_name(opposite)));
  }
  // A user's mail has Inbox beside Junk. With ham.mbox beside spam.mbox, it is a labelled corpus.
  if (requested_label == Label::ham && first_location_.ham && has_junk_) {
    throw make_input_error(path, ErrorCode::label_conflict,
                           "was given as ham but has mailboxes for both spam and ham");
  }
}

}  // namespace hamlet::corpus
