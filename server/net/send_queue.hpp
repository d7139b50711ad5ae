#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>

#include "server/net/buffer.hpp"
#include "server/net/connection.hpp"

namespace hamlet::net {

/// Like Connection::send(), for a body in a Buffer. Consumes `body`.
Task<bool> send_buffer(Connection& connection, std::string_view head, Buffer& body);

/// Lets a worker write to its client without blocking, so that a slow reader holds neither a thread
/// nor a queue slot. Unsent bytes accumulate in a Buffer.
class SendQueue {
 public:
  explicit SendQueue(Connection& connection) : connection_(connection) {}

  /// Runs `work` on `pool` while sending what it enqueues. Completes when both have finished.
  Task<> run(PoolId pool, const std::function<void()>& work);

  /// Call from `work`. Enqueues all of `bytes`, or throws as Buffer does and enqueues none.
  void enqueue(std::string_view bytes);

  /// Returns whether a send failed because the client disconnected or timed out. Thread-safe.
  bool has_failed() const { return failed_; }

 private:
  std::unique_ptr<Buffer> take_backlog();

  Connection& connection_;
  std::function<void()> wake_;
  std::atomic<bool> failed_ = false;
  std::mutex mutex_;
  std::unique_ptr<Buffer> backlog_;  ///< Guarded by mutex_.
};

}  // namespace hamlet::net
