#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "storage/cached_model.hpp"

namespace hamlet::storage {

/// The names of the models, and an LRU cache of their counts. A name has at most one
/// CachedModel, which lives for as long as anyone holds it. Threads may share it.
class ModelCache {
 public:
  explicit ModelCache(std::size_t personal_memory_bytes) : max_bytes_(personal_memory_bytes) {}

  /// Always registered and retained, and reached without a lock.
  CachedModel& get_shared() const { return *shared_; }

  /// Registers a model that existed at `sequence_number`. Returns its cached copy, if it has one.
  std::shared_ptr<CachedModel> register_model(std::string_view name, std::int64_t sequence_number);
  void unregister_model(std::string_view name);
  /// Unregisters the models that were last registered before `sequence_number`.
  void unregister_stale(std::int64_t sequence_number);

  /// Null if the name is not registered. The result may be new, and so not loaded.
  std::shared_ptr<CachedModel> find_model(std::string_view name);

  /// register_model() and find_model() in one. Never null.
  std::shared_ptr<CachedModel> open_model(std::string_view name, std::int64_t sequence_number);

  /// Retains a model that was loaded or has grown, and evicts the least recently used ones.
  void retain_model(std::string_view name, const std::shared_ptr<CachedModel>& cached);

 private:
  struct Entry;
  struct Retained {
    Entry* entry;
    std::shared_ptr<CachedModel> cached;
    std::size_t bytes;
  };
  struct Entry {
    std::int64_t sequence_number = 0;
    std::weak_ptr<CachedModel> cached;
    std::optional<std::list<Retained>::iterator> retained;
  };

  void release_entry(Entry& entry);

  const std::size_t max_bytes_;
  const std::shared_ptr<CachedModel> shared_ = std::make_shared<CachedModel>();

  std::mutex mutex_;
  std::map<std::string, Entry, std::less<>> entries_;  ///< Guarded by mutex_.
  std::list<Retained> retained_;                       ///< Guarded by mutex_. Last used first.
  std::size_t retained_bytes_ = 0;                     ///< Guarded by mutex_.
  std::size_t released_bytes_ = 0;  ///< Guarded by mutex_. Since the last malloc_trim().
  std::int64_t last_sweep_sequence_number_ = 0;  ///< Guarded by mutex_.
};

}  // namespace hamlet::storage
