#pragma once

#include <atomic>

#include <pthread.h>

namespace hamlet::storage {

/// A shared mutex that blocks new readers while a writer waits. With glibc's
/// std::shared_mutex, overlapping readers starve a writer.
class FairSharedMutex {
 public:
  FairSharedMutex() = default;
  FairSharedMutex(const FairSharedMutex&) = delete;
  FairSharedMutex& operator=(const FairSharedMutex&) = delete;
  ~FairSharedMutex() { pthread_rwlock_destroy(&lock_); }

  void lock() { pthread_rwlock_wrlock(&lock_); }
  void unlock() { pthread_rwlock_unlock(&lock_); }
  void lock_shared() {
    if (pthread_rwlock_tryrdlock(&lock_) == 0) return;
    has_delayed_ = true;
    pthread_rwlock_rdlock(&lock_);
  }
  void unlock_shared() { pthread_rwlock_unlock(&lock_); }

  /// Whether a reader has had to wait since the last call.
  bool has_delayed_readers() { return has_delayed_.exchange(false); }

 private:
  pthread_rwlock_t lock_ = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
  std::atomic<bool> has_delayed_ = false;
};

}  // namespace hamlet::storage
