#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "classifier/label.hpp"
#include "classifier/model/counts.hpp"
#include "storage/tables/models.hpp"

namespace hamlet::storage {

/// A row of the table `log`: the label that a set of tokens is counted under has changed.
struct Change {
  std::int64_t revision = 0;
  std::optional<Label> old_label{};
  std::optional<Label> new_label{};
  std::int64_t token_set_id = 0;
  std::vector<Token> tokens{};

  /// Returns what it adds to ModelRow::tail. A row itself costs as much to read as 200 tokens.
  std::int64_t get_tail_cost() const { return std::ssize(tokens) + 200; }

  /// Updates all but the vocabulary. A `sign` of -1 reverts it.
  void apply_to(Totals& totals, std::int64_t sign = 1) const {
    for (const auto& [label, step] : {std::pair(old_label, -sign), std::pair(new_label, sign)}) {
      if (!label) continue;
      totals.messages[*label] += step;
      totals.tokens[*label] += step * std::ssize(tokens);
    }
  }

  void apply_to(Counts& counts) const {
    // Adding first keeps a relabelled message's tokens from being erased and reinserted.
    if (new_label) counts.add(*new_label, tokens);
    if (old_label) counts.remove(*old_label, tokens);
  }
};

/// Also adds `change` to the tail and the totals of `model`, apart from the vocabulary.
void append_to_log(Connection& sql, ModelRow& model, const Change& change);

/// Visits the changes after revision `after`, in order. Throws if any is missing.
void replay_log(Connection& sql, const ModelRow& model, std::int64_t after,
                const std::function<void(Change&)>& visit);

/// Deletes the changes up to and including `revision`, and the token sets that they released.
void trim_log(Connection& sql, std::int64_t model, std::int64_t revision);

}  // namespace hamlet::storage
