#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "storage/model_writer.hpp"

namespace hamlet::storage {

/// Writes a model's counts to its pages, and trims its log. Threads may share it.
class Checkpointer {
 public:
  /// The maximum ModelRow::tail, which bounds what a lookup on demand reads and a load replays.
  static constexpr std::int64_t max_tail = 1'000'000;

  Checkpointer(ModelWriter& writer, Residency residency) : writer_(writer), residency_(residency) {}

  enum class Trigger : std::uint8_t { write, end_of_corpus };

  /// Whether the log of `model` is too long, or its row lacks the size of its vocabulary.
  bool is_due(const ModelRow& model, Trigger trigger);

  /// Does the work that is_due() finds, in steps between which other writers can commit.
  void checkpoint_if_due(const ModelRow& model, Trigger trigger);

  /// While the result lives, nothing is due for `model`. That keeps training time linear.
  std::shared_ptr<const void> pause_checkpoints(std::string_view model);

  /// Frees the storage of deleted samples, and then calls Connection::reclaim_space().
  void compact_model(std::string_view model);

 private:
  bool has_long_tail(const ModelRow& model, Trigger trigger) const;
  void write_checkpoint(std::string_view model);

  ModelWriter& writer_;
  const Residency residency_;
  std::mutex mutex_;
  std::multiset<std::string, std::less<>> paused_;  ///< Guarded by mutex_.
};

}  // namespace hamlet::storage
