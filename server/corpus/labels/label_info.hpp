#pragma once

#include <cstddef>
#include <optional>

#include "classifier/label.hpp"

namespace hamlet::corpus {

/// What a corpus or a mailbox itself says about a file or a message.
struct LabelInfo {
  std::optional<Label> label{};
  bool is_in_junk = false;  ///< `label` is from a user's Junk mailbox, not from a corpus's author.
  bool is_deleted = false;
  bool may_have_lost_index = false;  ///< An index may be in the unreadable part of its archive.
  std::optional<std::size_t> index_position{};

  bool operator==(const LabelInfo&) const = default;
};

}  // namespace hamlet::corpus
