#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "server/common/worker_pool.hpp"
#include "server/net/limits.hpp"
#include "server/net/pool_id.hpp"
#include "server/net/quota.hpp"

namespace hamlet::net {

/// The threads and the queue limit of each PoolId. Thread-safe.
class WorkerPools {
 public:
  static constexpr unsigned write_threads = 32;
  static constexpr unsigned bulk_threads = 4;
  static constexpr std::size_t bulk_queue_size = 64;

  struct Queue {
    Quota slots;  ///< A job holds one while it is queued or running.
    std::string_view busy_message;
    WorkerPool workers;
  };

  WorkerPools(const Limits& limits, unsigned core_count)
      : queues_{{{Quota(limits.connections), "Too many requests are queued.",
                  WorkerPool(2 * core_count + 2)},
                 {Quota(limits.write_queue), "Too many changes are queued for the database.",
                  WorkerPool(write_threads)},
                 {Quota(bulk_queue_size), "Too many uploads, evaluations and backups are queued.",
                  WorkerPool(bulk_threads, WorkerPool::Priority::low)}}} {}

  Queue& operator[](PoolId pool) { return queues_[static_cast<std::size_t>(pool)]; }

 private:
  std::array<Queue, 3> queues_;
};

}  // namespace hamlet::net
