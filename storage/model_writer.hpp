#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "storage/database.hpp"
#include "storage/model_cache.hpp"
#include "storage/model_reader.hpp"
#include "storage/sample_editor.hpp"

namespace hamlet::storage {

struct WriteResult : BatchOutcome {
  ModelRow model{};                      ///< As the commit left it.
  std::shared_ptr<const void> cached{};  ///< Keeps the model in memory, for the next batch.
};

/// Makes this process's changes: first in the database, then in memory. Threads may share it.
class ModelWriter {
 public:
  ModelWriter(Database& database, ModelCache& cache, ModelReader& reader)
      : database_(database), cache_(cache), reader_(reader) {}

  /// Group commit: calls that arrive during a commit share the next one.
  WriteResult write_batch(WriteBatch batch, ApplyMode mode);

  /// Lets `update` change a model's row under the write lock, given the counts of its revision.
  /// The row is saved if `update` returns true. Returns the row, if the model exists.
  using RowUpdate = std::function<bool(Connection&, ModelRow&, const Counts&)>;
  std::optional<ModelRow> update_row(std::string_view model, const RowUpdate& update);

  /// See Connection::reclaim_space().
  void reclaim_space();

  bool drop_model(std::string_view model);

 private:
  struct Request {
    WriteBatch batch;
    ApplyMode mode;
    WriteResult result{};
    std::exception_ptr error{};
    bool is_done = false;  ///< Guarded by mutex_.
  };

  void try_commit(std::span<Request* const> group) noexcept;
  void commit_group(std::span<Request* const> group);

  Database& database_;
  ModelCache& cache_;
  ModelReader& reader_;

  std::mutex write_mutex_;  ///< Held from before a transaction until memory reflects it.

  std::mutex mutex_;
  std::condition_variable committed_;
  std::vector<Request*> queue_;  ///< Guarded by mutex_.
  bool is_committing_ = false;   ///< Guarded by mutex_.
};

}  // namespace hamlet::storage
