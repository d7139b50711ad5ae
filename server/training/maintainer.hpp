#pragma once

#include <cstdint>
#include <future>
#include <mutex>

#include "storage/store.hpp"

namespace hamlet::training {

/// Runs the calibration and the checkpoint that follow a write. If one fails, the write stands, the
/// failure is logged, and a later write tries again. Threads may share it.
class Maintainer {
 public:
  /// What was written. All but `samples` make the calibration due at once, so that an undo, which
  /// calibrates too, gives back the earlier scores.
  enum class Occasion : std::uint8_t { samples, pseudo_labels, removal, corpus };

  explicit Maintainer(Store& store) : store_(store) {}

  /// For a large shared model, the work after the first two occasions goes on in another thread.
  void maintain_model(const storage::ModelRow& model, Occasion occasion);

 private:
  void run_steps(storage::ModelRow model, Occasion occasion) noexcept;

  Store& store_;
  std::mutex mutex_;
  std::future<void> background_;  ///< Guarded by mutex_. Its destructor waits.
};

}  // namespace hamlet::training
