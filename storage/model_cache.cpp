#include "storage/model_cache.hpp"

#include <algorithm>

#include <malloc.h>

namespace hamlet::storage {
namespace {

constexpr std::size_t min_bytes_to_trim = 32 * 1024 * 1024;

}  // namespace

std::shared_ptr<CachedModel> ModelCache::register_model(std::string_view name,
                                                        std::int64_t sequence_number) {
  if (name == shared_model) return shared_;
  const std::scoped_lock lock(mutex_);
  auto found = entries_.find(name);
  if (found == entries_.end()) {
    if (sequence_number < last_sweep_sequence_number_)
      return nullptr;  // It has been dropped since.
    found = entries_.emplace(name, Entry()).first;
  }
  Entry& entry = found->second;
  entry.sequence_number = std::max(entry.sequence_number, sequence_number);
  return entry.cached.lock();
}

void ModelCache::unregister_model(std::string_view name) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = entries_.find(name); found != entries_.end()) {
    release_entry(found->second);
    entries_.erase(found);
  }
}

void ModelCache::unregister_stale(std::int64_t sequence_number) {
  const std::scoped_lock lock(mutex_);
  last_sweep_sequence_number_ = sequence_number;
  for (auto& [name, entry] : entries_) {
    if (entry.sequence_number < sequence_number) release_entry(entry);
  }
  std::erase_if(entries_,
                [&](const auto& item) { return item.second.sequence_number < sequence_number; });
}

std::shared_ptr<CachedModel> ModelCache::find_model(std::string_view name) {
  if (name == shared_model) return shared_;
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(name);
  if (found == entries_.end()) return nullptr;
  Entry& entry = found->second;
  if (entry.retained) retained_.splice(retained_.begin(), retained_, *entry.retained);
  std::shared_ptr<CachedModel> cached = entry.cached.lock();
  // Not make_shared: the weak pointer would keep the object's own bytes allocated.
  if (!cached) entry.cached = cached = std::make_unique<CachedModel>();
  return cached;
}

std::shared_ptr<CachedModel> ModelCache::open_model(std::string_view name,
                                                    std::int64_t sequence_number) {
  register_model(name, sequence_number);
  const std::shared_ptr<CachedModel> cached = find_model(name);
  return cached ? cached : std::make_shared<CachedModel>();
}

void ModelCache::retain_model(std::string_view name, const std::shared_ptr<CachedModel>& cached) {
  if (cached == shared_) return;
  const std::size_t bytes = cached->get_memory_bytes();
  std::unique_lock lock(mutex_);
  const auto found = entries_.find(name);
  if (found == entries_.end() || found->second.cached.lock() != cached) return;
  Entry& entry = found->second;
  release_entry(entry);
  entry.retained = retained_.insert(retained_.begin(), {&entry, cached, bytes});
  retained_bytes_ += bytes;
  while (retained_bytes_ > max_bytes_ && retained_.size() > 1) {
    released_bytes_ += retained_.back().bytes;
    release_entry(*retained_.back().entry);
  }
  // malloc keeps freed memory for the thread that allocated it, and the next model is loaded by
  // another.
  if (released_bytes_ < min_bytes_to_trim) return;
  released_bytes_ = 0;
  lock.unlock();
  malloc_trim(0);
}

void ModelCache::release_entry(Entry& entry) {
  if (!entry.retained) return;
  retained_bytes_ -= (*entry.retained)->bytes;
  retained_.erase(*entry.retained);
  entry.retained.reset();
}

}  // namespace hamlet::storage
