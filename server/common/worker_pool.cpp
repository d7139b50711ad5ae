#include "server/common/worker_pool.hpp"

#include <algorithm>
#include <utility>

#include <sched.h>
#include <sys/resource.h>

namespace hamlet {
namespace {

/// On Linux this affects the calling thread alone, and the threads that it starts: setpriority(2).
void lower_priority() {
  constexpr int extra_niceness = 10;
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + extra_niceness);
}

}  // namespace

unsigned resolve_thread_count(unsigned requested) {
  if (requested > 0) return requested;
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1U, std::thread::hardware_concurrency());
}

WorkerPool::~WorkerPool() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

std::future<void> WorkerPool::submit(std::packaged_task<void()> job) {
  std::future<void> result = job.get_future();
  {
    const std::scoped_lock lock(mutex_);
    if (jobs_.size() >= idle_count_ && threads_.size() < max_threads_) {
      threads_.emplace_back([this] { run_worker(); });
    }
    jobs_.push_back(std::move(job));
  }
  wake_.notify_one();
  return result;
}

void WorkerPool::run_worker() {
  if (priority_ == Priority::low) lower_priority();
  while (true) {
    std::unique_lock lock(mutex_);
    ++idle_count_;
    wake_.wait(lock, [this] { return stopping_ || !jobs_.empty(); });
    --idle_count_;
    if (stopping_) return;
    std::packaged_task<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
  }
}

}  // namespace hamlet
