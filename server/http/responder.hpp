#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "server/http/route.hpp"
#include "server/http/wire.hpp"
#include "server/net/connection.hpp"
#include "server/net/send_queue.hpp"

namespace hamlet::http {

/// Sends the reply to one request from a string, a buffer or a stream. Not thread-safe.
class Responder {
 public:
  Responder(net::Connection& connection, const RequestHead& head)
      : connection_(connection), head_(head), send_queue_(connection) {}

  /// Runs `work`, which may call run_stream(), on a worker thread.
  net::Task<> run(net::PoolId pool, const std::function<void()>& work) {
    return send_queue_.run(pool, work);
  }

  /// Runs `reply.stream`. If it throws, call finish() with the error reply.
  void run_stream(const Reply& reply);

  /// Sends `reply`, or the remainder of its stream. Once a stream has started, an error reply
  /// becomes its last line. Returns whether the connection can be reused.
  net::Task<bool> finish(const Reply& reply, bool may_keep_alive);

 private:
  void flush(const Reply& reply);
  std::string format_pending_chunk() const;

  net::Connection& connection_;
  const RequestHead& head_;
  net::SendQueue send_queue_;
  std::string pending_;
  bool streaming_ = false;  ///< Whether the head has been sent.
};

}  // namespace hamlet::http
