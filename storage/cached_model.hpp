#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <mutex>
#include <span>
#include <vector>

#include "classifier/model/counts.hpp"
#include "storage/fair_shared_mutex.hpp"
#include "storage/tables/log.hpp"
#include "storage/tables/models.hpp"
#include "storage/write_batch.hpp"

namespace hamlet::storage {

/// The in-memory copy of one model. It holds only committed changes.
/// Threads may share it: readers wait for a few dozen changes at most, and never for the disk.
class CachedModel {
 public:
  /// False until the first catch_up() or apply_changes(), and from mark_outdated() until it has
  /// caught up.
  bool is_loaded() const { return sequence_number_ > outdated_through_; }

  /// Whether an update threw, as std::bad_alloc does. The counts are then stale or corrupt, until
  /// catch_up() succeeds.
  bool has_failed() const { return sequence_number_ < failed_sequence_number_; }

  /// Records that the changes that led to `model` were not applied.
  void mark_failed(const ModelRow& model);

  ModelView look_up(std::span<const Token> tokens) const;
  std::size_t get_memory_bytes() const;

  /// Updates the counts to `model`, which the transaction in `sql` has read. Replays the log if it
  /// has every missing revision, and otherwise reloads.
  void catch_up(Connection& sql, const ModelRow& model);

  /// The same, from the committed changes that led to `model`. Unless they are the model's first,
  /// all earlier ones must be applied or pending. These two are only for the thread that holds
  /// the writer's lock.
  void apply_changes(const ModelRow& model, std::vector<Change> changes, ApplyMode mode);
  bool is_applying(const ModelRow& model) const {
    return pending_.valid() && pending_sequence_number_ == model.sequence_number && !has_failed();
  }

  /// Replaces apply_changes() if the model was not loaded: a load that began before the commit
  /// that led to `model` must not count as current.
  void mark_outdated(const ModelRow& model) { outdated_through_ = model.sequence_number - 1; }

  /// Calls `work` with the counts, which blocks updates but not lookups.
  void inspect_counts(const std::function<void(const Counts&)>& work);

 private:
  void apply_now(const ModelRow& model, std::span<const Change> changes);
  void record_failure(const ModelRow& model);
  void apply_chunk(std::span<const Change> changes);
  void replace_counts(Counts counts, const ModelRow& model, std::int64_t revision);
  void set_metadata(const ModelRow& model);

  std::mutex update_mutex_;
  std::int64_t id_ = 0;        ///< Guarded by update_mutex_.
  bool is_corrupt_ = false;    ///< Guarded by update_mutex_. An update failed halfway.
  std::int64_t revision_ = 0;  ///< Guarded by update_mutex_.
  std::atomic<std::int64_t> sequence_number_ = 0;         ///< Written under update_mutex_.
  std::atomic<std::int64_t> failed_sequence_number_ = 0;  ///< Written under update_mutex_.
  /// The last sequence number that is known to be out of date.
  std::atomic<std::int64_t> outdated_through_ = 0;

  mutable FairSharedMutex mutex_;
  Counts counts_;           ///< Written under both locks, read under either.
  ModelMetadata metadata_;  ///< Likewise.

  std::int64_t pending_sequence_number_ = 0;
  std::future<void> pending_;  ///< Last, so that its work ends before the rest is destroyed.
};

}  // namespace hamlet::storage
