#pragma once

#include <span>
#include <string>
#include <vector>

#include "classifier/model/counts.hpp"
#include "storage/tables/models.hpp"

/// A model's stored counts: its checkpoint, and the log after that.
namespace hamlet::storage {

/// The result of comparing a model's counts with a recount from its samples.
struct ModelCheck {
  std::string name;
  Totals recounted;                 ///< Its messages are the user-labelled samples.
  std::vector<std::string> faults;  ///< Empty if the two agree.
};

/// Rewrites shards that are older than `revision` until it has written over `max_tokens`.
/// `counts` must be at `model.revision`. Returns true if the checkpoint is complete.
bool advance_checkpoint(Connection& sql, ModelRow& model, const Counts& counts,
                        std::int64_t revision, std::int64_t max_tokens);

/// Throws unless the counts match the totals in `model`.
Counts load_counts(Connection& sql, const ModelRow& model);

bool matches_totals(const Counts& counts, const ModelRow& model);

/// The same as load_counts().look_up(), without loading. The vocabulary must be known.
Frequencies read_frequencies(Connection& sql, const ModelRow& model, std::span<const Token> tokens);

ModelCheck check_counts(Connection& sql, const ModelRow& model);

}  // namespace hamlet::storage
