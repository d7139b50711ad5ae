#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

#include <boost/asio/awaitable.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "server/net/address.hpp"
#include "server/net/buffer.hpp"
#include "server/net/limits.hpp"
#include "server/net/pool_id.hpp"

namespace hamlet::net {

using Executor = boost::asio::io_context::executor_type;

/// A coroutine on one event loop.
template <typename T = void>
using Task = boost::asio::awaitable<T, Executor>;

inline constexpr boost::asio::use_awaitable_t<Executor> use_task;

enum class ReceiveResult : std::uint8_t {
  data,
  closed,   ///< The client shut down its side or disconnected. A reply may still reach it.
  timeout,  ///< A reply may still be sent.
};

/// A client connection with the server's limits applied. Only the connection's own coroutine may
/// use it, unless a function says otherwise.
class Connection {
 public:
  /// The capacity of the input buffer. A handler must consume() incrementally.
  static constexpr std::size_t buffer_bytes = 64 * 1024;

  virtual ~Connection() = default;

  /// Waits until get_input() is not empty. Returns false if the client closed, the server is
  /// stopping, or the longer of Limits::idle_timeout and `min_timeout` elapsed.
  virtual Task<bool> wait_for_request(std::chrono::seconds min_timeout = {}) = 0;

  /// Waits for more input within a request.
  virtual Task<ReceiveResult> receive() = 0;

  /// Returns the unconsumed input. The view stays valid, even after consume(), until the next
  /// receive() or wait_for_request().
  virtual std::string_view get_input() const = 0;
  virtual void consume(std::size_t bytes) = 0;

  /// Sends `head` and `body`, in one write if they fit. Returns false on disconnection or timeout.
  virtual Task<bool> send(std::string_view head, std::string_view body) = 0;

  /// Runs `work` on `pool`, and rethrows its exception. Throws busy if the pool's queue is full.
  virtual Task<> run_on_worker(PoolId pool, const std::function<void()>& work) = 0;

  /// The quotas for a handler's Buffers. Any thread may use them.
  virtual BufferQuotas& get_quotas() = 0;

  virtual Address get_peer() const = 0;

  /// Returns whether the server is shutting down, so that this request is the last.
  virtual bool is_stopping() const = 0;
};

/// The server side of one protocol. Must be thread-safe.
class ProtocolHandler {
 public:
  virtual ~ProtocolHandler() = default;

  /// Serves one client. The server then does a lingering close, so that a client that is still
  /// sending receives the last reply.
  virtual Task<> serve_connection(Connection& connection) const = 0;

  /// Returns the complete reply to a client that exceeds Limits::connections.
  virtual std::string_view get_busy_reply() const = 0;
};

}  // namespace hamlet::net
