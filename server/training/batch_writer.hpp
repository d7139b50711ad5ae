#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include "server/common/worker_pool.hpp"
#include "server/training/maintainer.hpp"
#include "storage/store.hpp"

namespace hamlet::training {

/// Takes the mutations of one training, and writes them in order, in batches. For one thread.
class BatchWriter {
 public:
  enum class Pace : std::uint8_t {
    normal,
    pipelined,  ///< Fills, commits and counts batches on a thread each.
    throttled,  ///< Writes small batches, and leaves the write lock free half of the time.
  };

  struct Options {
    std::string model;
    bool dry_run = false;
    Pace pace = Pace::normal;
  };

  /// Calls `on_outcome` for each durable mutation, on the caller's thread.
  BatchWriter(Store& store, Maintainer& maintainer, Options options,
              std::function<void(Outcome)> on_outcome);

  /// Maintains the model, also after an exception: what was committed stands.
  ~BatchWriter();

  /// Logs the mutations as a training that can be undone. Call it before the first is added.
  void set_client(TrainingClient client);

  void add_mutation(Mutation mutation);

  /// Returns once all mutations are durable and the model is maintained, with the training's id.
  std::optional<std::int64_t> finish();

 private:
  void start_batch(ApplyMode mode);
  void write_batch(WriteBatch batch, ApplyMode mode);
  void collect_outcomes();
  void maintain_model();

  Store& store_;
  Maintainer& maintainer_;
  const Options options_;
  const std::function<void(Outcome)> on_outcome_;
  std::vector<Mutation> mutations_;
  std::int64_t token_count_ = 0;  ///< Of mutations_.
  std::int64_t message_count_ = 0;
  Maintainer::Occasion occasion_ = Maintainer::Occasion::samples;
  std::optional<TrainingRecord> training_;
  std::shared_ptr<const void> checkpoint_pause_;

  storage::PreviewState preview_;  ///< These two belong to the writing thread until pending_ ends.
  storage::WriteResult result_;
  std::future<void> pending_;
  WorkerPool thread_{1};
};

}  // namespace hamlet::training
