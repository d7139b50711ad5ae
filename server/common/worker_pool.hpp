#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace hamlet {

/// Returns `requested`, or if it is 0 the number of cores available to this process.
unsigned resolve_thread_count(unsigned requested);

/// Runs jobs in FIFO order on threads that it starts on demand. Thread-safe.
class WorkerPool {
 public:
  enum class Priority : std::uint8_t { inherited, low };

  explicit WorkerPool(unsigned max_threads, Priority priority = Priority::inherited)
      : max_threads_(max_threads), priority_(priority) {}

  /// Waits for running jobs, and discards queued ones.
  ~WorkerPool();

  std::future<void> submit(std::packaged_task<void()> job);

 private:
  void run_worker();

  const unsigned max_threads_;
  const Priority priority_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::packaged_task<void()>> jobs_;  ///< Guarded by mutex_.
  std::vector<std::thread> threads_;             ///< Guarded by mutex_.
  std::size_t idle_count_ = 0;                   ///< Guarded by mutex_.
  bool stopping_ = false;                        ///< Guarded by mutex_.
};

}  // namespace hamlet
