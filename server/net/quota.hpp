#pragma once

#include <atomic>
#include <cstddef>
#include <utility>

namespace hamlet::net {

/// A limit on a shared resource, such as bytes, connections or queue slots. Thread-safe.
class Quota {
 public:
  explicit Quota(std::size_t limit) : limit_(limit) {}
  std::size_t get_used() const { return used_; }

  /// An amount acquired from a quota, and released on destruction. Not thread-safe.
  class Reservation {
   public:
    explicit Reservation(Quota& quota) : quota_(quota) {}
    ~Reservation() { release(); }
    Reservation(Reservation&& other) noexcept
        : quota_(other.quota_), amount_(std::exchange(other.amount_, 0)) {}
    Reservation& operator=(const Reservation&) = delete;

    /// Adds `amount` to the reservation. Returns false and acquires nothing if it exceeds the
    /// remainder of the quota.
    bool try_acquire(std::size_t amount) {
      std::size_t used = quota_.used_;
      do {
        if (amount > quota_.limit_ - used) return false;
      } while (!quota_.used_.compare_exchange_weak(used, used + amount));
      amount_ += amount;
      return true;
    }

    void release() {
      if (amount_ > 0) quota_.used_ -= amount_;
      amount_ = 0;
    }

   private:
    Quota& quota_;
    std::size_t amount_ = 0;
  };

 private:
  const std::size_t limit_;
  std::atomic<std::size_t> used_ = 0;
};

}  // namespace hamlet::net
