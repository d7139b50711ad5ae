#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <memory>
#include <utility>

#include "server/net/acceptor.hpp"
#include "server/net/connection.hpp"
#include "server/net/worker_pools.hpp"

namespace hamlet::net {

using Clock = std::chrono::steady_clock;
using Socket = boost::asio::basic_stream_socket<Protocol, Executor>;

/// A Connection on a socket. A timer per connection would cost a system call per read, so the event
/// loop calls check_deadline() a few times a second instead.
class SocketConnection final : public Connection {
 public:
  SocketConnection(Socket socket, const Limits& limits, BufferQuotas& quotas, WorkerPools& pools);

  Task<bool> wait_for_request(std::chrono::seconds min_timeout) override;
  Task<ReceiveResult> receive() override;
  std::string_view get_input() const override { return {buffer_->data() + begin_, end_ - begin_}; }
  void consume(std::size_t bytes) override { begin_ += bytes; }
  Task<bool> send(std::string_view head, std::string_view body) override;
  Task<> run_on_worker(PoolId pool, const std::function<void()>& work) override;
  BufferQuotas& get_quotas() override { return quotas_; }
  Address get_peer() const override;
  bool is_stopping() const override { return stopping_; }

  /// Closing a socket that has unread input resets it, and the client loses the last reply. This
  /// shuts down sending, and discards input for a limited time (RFC 9112, 9.6).
  Task<> linger();
  void stop_lingering();

  /// Cancels the pending operation if `now` is past its deadline.
  void check_deadline(Clock::time_point now);

  /// Cancels the wait for the next request, and shortens every other timeout.
  void stop();

 private:
  using InputBuffer = std::array<char, buffer_bytes>;

  boost::asio::mutable_buffer prepare_input_buffer();
  void start_timeout();
  void stop_timeout(std::size_t bytes_transferred);

  Socket socket_;
  const Executor executor_;
  const Limits& limits_;
  BufferQuotas& quotas_;
  WorkerPools& pools_;
  std::unique_ptr<InputBuffer> buffer_ = std::make_unique_for_overwrite<InputBuffer>();
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  /// The remaining timeout, as a token bucket: waiting drains it, and each byte transferred refills
  /// it up to max_timeout_. This detects both stalled and very slow clients.
  Clock::duration timeout_;
  Clock::duration max_timeout_;
  Clock::time_point deadline_ = Clock::time_point::max();
  bool idle_ = false;
  bool lingering_ = false;
  bool stopping_ = false;
};

}  // namespace hamlet::net
