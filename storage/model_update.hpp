#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "storage/database.hpp"
#include "storage/model_cache.hpp"
#include "storage/model_reader.hpp"
#include "storage/sample_editor.hpp"

namespace hamlet::storage {

/// What one transaction does to the counts of one model: first in the log, then in memory.
class ModelUpdate {
 public:
  /// `token_count` estimates how many tokens the batches will change.
  ModelUpdate(Transaction& transaction, ModelCache& cache, ModelReader& reader,
              std::string_view name, std::int64_t token_count);

  BatchOutcome apply_batch(Transaction& transaction, WriteBatch batch);

  /// Appends the changes to the log, and saves the model's row.
  void write_log(Transaction& transaction);

  /// After the commit, applies the changes to the cached model. If memory runs out, the commit
  /// stands: see CachedModel::has_failed().
  void publish_changes(ModelCache& cache, ApplyMode mode);

  const ModelRow& get_model() const { return model_; }
  const std::shared_ptr<CachedModel>& get_cached_model() const { return cached_; }

 private:
  std::int64_t count_vocabulary_growth(Connection& sql) const;

  ModelReader& reader_;
  ModelRow model_;
  std::shared_ptr<CachedModel> cached_;  ///< Null while the model is new.
  std::optional<ModelRow> unloaded_;     ///< The row before the update, if its counts stay on disk.
  std::vector<Change> changes_;
};

}  // namespace hamlet::storage
