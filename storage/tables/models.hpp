#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "classifier/model/counts.hpp"
#include "classifier/model/model_view.hpp"
#include "storage/sql/connection.hpp"

namespace hamlet::storage {

/// A row of the table `models`.
struct ModelRow {
  std::string name;
  std::int64_t id = 0;               ///< Never reused, even for the same name.
  std::int64_t sequence_number = 0;  ///< The database's, when this row last changed.
  std::int64_t revision = 0;         ///< The number of changes so far.
  Totals totals{};                   ///< As of `revision`.
  /// Computing `totals.vocabulary` before a commit costs as much as the counting itself, so a large
  /// batch leaves it to the next update of the row.
  bool vocabulary_known = true;

  std::int64_t checkpoint = 0;  ///< The revision of the oldest shard.
  /// The revision of each shard's pages. Empty in format 1, whose pages straddle shards.
  std::vector<std::int64_t> shards = std::vector<std::int64_t>(Counts::shard_count);
  Totals checkpoint_totals{};  ///< Messages and vocabulary only.
  std::int64_t tail = 0;       ///< The size of the log after the checkpoint, in tokens.
  std::int64_t trimmed = 0;    ///< The log has every revision after this one.

  std::int64_t calibrated_revision = 0;
  ModelMetadata metadata{};
};

std::optional<ModelRow> find_model(Connection& sql, std::string_view name);

/// Returns 0, which no row refers to, if there is no such model.
std::int64_t find_model_id(Connection& sql, std::string_view name);

/// Returns the models that changed after `sequence_number`, by name.
std::vector<ModelRow> list_models_since(Connection& sql, std::int64_t sequence_number);

/// Inserts or updates.
void save_model(Connection& sql, const ModelRow& model);

/// Also deletes the model's rows in the other tables.
void delete_model(Connection& sql, const ModelRow& model);

}  // namespace hamlet::storage
