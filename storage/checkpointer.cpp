#include "storage/checkpointer.hpp"

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>

#include "storage/stored_counts.hpp"
#include "storage/tables/log.hpp"

namespace hamlet::storage {
namespace {

/// A process that is further behind reloads the model, which by then is faster.
constexpr std::int64_t max_log_changes = 10'000;

constexpr std::int64_t max_trimmed_per_step = 5000;
constexpr std::int64_t max_tokens_per_step = 250'000;

/// Long enough for a waiting writer, in any process, to get the lock.
constexpr std::chrono::milliseconds step_delay{2};

void trim_log_towards(Connection& sql, ModelRow& model, std::int64_t revision) {
  model.trimmed = std::clamp(revision, model.trimmed, model.trimmed + max_trimmed_per_step);
  trim_log(sql, model.id, model.trimmed);
}

}  // namespace

/// A checkpoint costs in proportion to the vocabulary. A command reads the tail for every message,
/// and a server only when it loads the model.
bool Checkpointer::has_long_tail(const ModelRow& model, Trigger trigger) const {
  const std::int64_t vocabulary = model.checkpoint_totals.vocabulary;
  std::int64_t limit = model.name == shared_model ? vocabulary : max_tail;
  if (trigger == Trigger::end_of_corpus || residency_ == Residency::on_demand) {
    limit = vocabulary / 4;
  }
  return model.tail > std::min(limit, max_tail);
}

bool Checkpointer::is_due(const ModelRow& model, Trigger trigger) {
  if (model.vocabulary_known && !has_long_tail(model, trigger)) return false;
  const std::scoped_lock lock(mutex_);
  return trigger == Trigger::end_of_corpus || !paused_.contains(model.name);
}

void Checkpointer::checkpoint_if_due(const ModelRow& model, Trigger trigger) {
  if (!is_due(model, trigger)) return;
  const auto pause = pause_checkpoints(model.name);
  // `model` may predate another thread's checkpoint.
  const std::optional<ModelRow> current = writer_.update_row(
      model.name, [](Connection& /*sql*/, const ModelRow& row, const Counts& /*counts*/) {
        return !row.vocabulary_known;
      });
  if (current && has_long_tail(*current, trigger)) write_checkpoint(model.name);
}

void Checkpointer::write_checkpoint(std::string_view model) {
  std::optional<std::int64_t> revision;
  for (bool is_done = false; !is_done;) {
    std::this_thread::sleep_for(step_delay);
    is_done = true;
    writer_.update_row(model, [&](Connection& sql, ModelRow& row, const Counts& counts) {
      // The log since the previous checkpoint stays, for processes that have yet to read it.
      const std::int64_t previous = row.checkpoint;
      revision = std::min(revision.value_or(row.revision), row.revision);
      is_done = advance_checkpoint(sql, row, counts, *revision, max_tokens_per_step);
      if (is_done) trim_log_towards(sql, row, std::max(previous, row.checkpoint - max_log_changes));
      return true;
    });
  }
}

std::shared_ptr<const void> Checkpointer::pause_checkpoints(std::string_view model) {
  std::unique_lock lock(mutex_);
  const auto entry = paused_.emplace(model);
  lock.unlock();
  return {&*entry, [this, entry](const void* /*name*/) {
            const std::scoped_lock relock(mutex_);
            paused_.erase(entry);
          }};
}

void Checkpointer::compact_model(std::string_view model) {
  write_checkpoint(model);
  for (bool is_done = false; !is_done;) {
    is_done = true;
    writer_.update_row(model, [&](Connection& sql, ModelRow& row, const Counts& /*counts*/) {
      trim_log_towards(sql, row, row.checkpoint);
      is_done = row.trimmed == row.checkpoint;
      return true;
    });
  }
  writer_.reclaim_space();
}

}  // namespace hamlet::storage
