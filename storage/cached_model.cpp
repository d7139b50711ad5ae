#include "storage/cached_model.hpp"

#include <algorithm>
#include <chrono>
#include <shared_mutex>
#include <stdexcept>
#include <thread>
#include <utility>

#include "storage/stored_counts.hpp"

namespace hamlet::storage {
namespace {

/// The writer and the readers hold the lock for up to a millisecond each. If they alternated for
/// every message, each would spend its time waking the other, and requests would pile up.
constexpr std::size_t changes_per_lock = 32;
constexpr std::chrono::milliseconds reader_interval{1};

/// Empty counts that will not have to grow a dozen times during a model's first batch, in which
/// about a third of the tokens are distinct.
Counts reserve_counts(std::span<const Change> changes) {
  std::int64_t tokens = 0;
  for (const Change& change : changes) tokens += std::ssize(change.tokens);
  return Counts(Totals{.messages = {}, .tokens = {}, .vocabulary = tokens / 3});
}

}  // namespace

ModelView CachedModel::look_up(std::span<const Token> tokens) const {
  const std::shared_lock lock(mutex_);
  return {counts_.look_up(tokens), metadata_};
}

std::size_t CachedModel::get_memory_bytes() const {
  const std::shared_lock lock(mutex_);
  return counts_.get_memory_bytes();
}

void CachedModel::catch_up(Connection& sql, const ModelRow& model) {
  const std::scoped_lock lock(update_mutex_);
  if (model.sequence_number <= sequence_number_) return;
  try {
    const bool is_in_log = !is_corrupt_ && model.id == id_ && model.trimmed <= revision_ &&
                           revision_ <= model.revision;
    if (is_in_log) {
      replay_log(sql, model, revision_, [&](const Change& change) { apply_chunk({&change, 1}); });
    }
    if (!is_in_log || !matches_totals(counts_, model))
      replace_counts(load_counts(sql, model), model, model.revision);
    set_metadata(model);
  } catch (...) {
    record_failure(model);
    throw;
  }
}

void CachedModel::apply_changes(const ModelRow& model, std::vector<Change> changes,
                                ApplyMode mode) {
  if (pending_.valid()) pending_.get();
  if (mode == ApplyMode::sync) {
    apply_now(model, changes);
    return;
  }
  pending_sequence_number_ = model.sequence_number;
  pending_ = std::async(std::launch::async,
                        [this, model, owned = std::move(changes)] { apply_now(model, owned); });
}

void CachedModel::apply_now(const ModelRow& model, std::span<const Change> changes) {
  const std::scoped_lock lock(update_mutex_);
  if (model.sequence_number <= sequence_number_) return;
  if (has_failed()) {
    record_failure(model);
    return;
  }
  try {
    if (model.id != id_ || revision_ == 0) replace_counts(reserve_counts(changes), model, 0);
    while (!changes.empty()) {
      const std::size_t count = std::min(changes.size(), changes_per_lock);
      apply_chunk(changes.first(count));
      changes = changes.subspan(count);
      if (mutex_.has_delayed_readers() && !changes.empty())
        std::this_thread::sleep_for(reader_interval);
    }
    set_metadata(model);
  } catch (const std::exception&) {
    record_failure(model);
  }
}

void CachedModel::mark_failed(const ModelRow& model) {
  const std::scoped_lock lock(update_mutex_);
  record_failure(model);
}

void CachedModel::record_failure(const ModelRow& model) {
  failed_sequence_number_ = std::max(failed_sequence_number_.load(), model.sequence_number);
}

void CachedModel::inspect_counts(const std::function<void(const Counts&)>& work) {
  const std::scoped_lock lock(update_mutex_);
  work(counts_);
}

void CachedModel::apply_chunk(std::span<const Change> changes) {
  counts_.grow_tables([this](const std::function<void()>& swap) {
    const std::scoped_lock lock(mutex_);
    swap();
  });
  const std::scoped_lock lock(mutex_);
  for (const Change& change : changes) {
    if (change.revision <= revision_) continue;  // It caught up between the commit and this.
    if (change.revision != revision_ + 1) throw std::logic_error("A cached model missed a change.");
    is_corrupt_ = true;  // Stays set if memory runs out, until catch_up() reloads the counts.
    change.apply_to(counts_);
    is_corrupt_ = false;
    revision_ = change.revision;
  }
}

void CachedModel::replace_counts(Counts counts, const ModelRow& model, std::int64_t revision) {
  const std::scoped_lock lock(mutex_);
  std::swap(counts_, counts);  // The old ones are freed after the lock is released.
  metadata_ = model.metadata;
  is_corrupt_ = false;
  id_ = model.id;
  revision_ = revision;
}

void CachedModel::set_metadata(const ModelRow& model) {
  const std::scoped_lock lock(mutex_);
  metadata_ = model.metadata;
  sequence_number_ = model.sequence_number;
}

}  // namespace hamlet::storage
