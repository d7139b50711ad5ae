#pragma once

#include <cstdint>
#include <stop_token>
#include <thread>

#include "storage/database.hpp"
#include "storage/model_cache.hpp"
#include "storage/sender_store.hpp"

namespace hamlet::storage {

/// Keeps the model cache and the sender rules up to date with what any process writes, on
/// its own thread.
class ChangePoller {
 public:
  /// Returns with every model registered and the shared one loaded.
  ChangePoller(Database& database, ModelCache& cache, SenderStore& rules);

 private:
  void run_thread(const std::stop_token& stop);
  void poll_and_report();
  void poll_changes();
  void retry_writing();

  Database& database_;
  ModelCache& cache_;
  SenderStore& rules_;
  std::int64_t sequence_number_ = 0;  ///< The last one that was polled.
  std::jthread thread_;
};

}  // namespace hamlet::storage
