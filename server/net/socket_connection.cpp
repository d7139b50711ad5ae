#include "server/net/socket_connection.hpp"

#include <algorithm>
#include <exception>
#include <string>

#include <boost/asio/append.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>

#include "storage/error.hpp"

namespace hamlet::net {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr Clock::duration shutdown_timeout = 5s;
constexpr Clock::duration linger_timeout = 2s;

}  // namespace

SocketConnection::SocketConnection(Socket socket, const Limits& limits, BufferQuotas& quotas,
                                   WorkerPools& pools)
    : socket_(std::move(socket)),
      executor_(socket_.get_executor()),
      limits_(limits),
      quotas_(quotas),
      pools_(pools),
      timeout_(limits.stall_timeout),
      max_timeout_(limits.stall_timeout) {
  error_code not_tcp;
  // NOLINTNEXTLINE(bugprone-unused-return-value)
  socket_.set_option(asio::ip::tcp::no_delay(true), not_tcp);
  socket_.non_blocking(true);
}

Task<bool> SocketConnection::wait_for_request(std::chrono::seconds min_timeout) {
  timeout_ = max_timeout_;
  if (begin_ < end_) co_return true;
  error_code error;
  idle_ = true;
  if (!stopping_) {
    deadline_ = Clock::now() + std::max(limits_.idle_timeout, min_timeout);
    const asio::mutable_buffer space = prepare_input_buffer();
    end_ += co_await socket_.async_read_some(space, asio::redirect_error(use_task, error));
    deadline_ = Clock::time_point::max();
  }
  // A request that has reached the kernel is in flight too.
  if (stopping_ && begin_ == end_) {
    const asio::mutable_buffer space = prepare_input_buffer();
    end_ += socket_.read_some(space, error);
  }
  idle_ = begin_ == end_;
  co_return !idle_;
}

Task<ReceiveResult> SocketConnection::receive() {
  error_code error;
  start_timeout();
  const std::size_t length = co_await socket_.async_read_some(
      prepare_input_buffer(), asio::redirect_error(use_task, error));
  stop_timeout(length);
  end_ += length;
  if (length > 0) co_return ReceiveResult::data;
  co_return error == asio::error::operation_aborted ? ReceiveResult::timeout
                                                    : ReceiveResult::closed;
}

Task<bool> SocketConnection::send(std::string_view head, std::string_view body) {
  std::array<asio::const_buffer, 2> rest{asio::buffer(head), asio::buffer(body)};
  error_code error;
  // Nearly every reply fits in the socket buffer, and then needs no asynchronous write.
  std::size_t sent = socket_.write_some(rest, error);
  if (error == asio::error::would_block) error.clear();
  while (!error && sent < asio::buffer_size(rest)) {
    rest[1] += sent - std::min(sent, rest[0].size());
    rest[0] += sent;
    // The kernel frees socket buffer space in large steps, so each write gets the full timeout.
    timeout_ = max_timeout_;
    start_timeout();
    sent = co_await socket_.async_write_some(rest, asio::redirect_error(use_task, error));
    stop_timeout(sent);
  }
  co_return !error;
}

Task<> SocketConnection::run_on_worker(PoolId pool, const std::function<void()>& work) {
  WorkerPools::Queue& queue = pools_[pool];
  Quota::Reservation slot(queue.slots);
  if (!slot.try_acquire(1)) throw Error(ErrorCode::busy, std::string(queue.busy_message));

  const auto start = [&](auto resume) {
    queue.workers.submit(std::packaged_task<void()>(
        [&work, executor = executor_, resume = std::move(resume)]() mutable {
          std::exception_ptr failure;
          try {
            work();
          } catch (...) {
            failure = std::current_exception();
          }
          asio::post(executor, asio::append(std::move(resume), std::move(failure)));
        }));
  };
  co_await asio::async_initiate<decltype(use_task), void(std::exception_ptr)>(start, use_task);
}

Address SocketConnection::get_peer() const {
  error_code error;
  const Protocol::endpoint endpoint = socket_.remote_endpoint(error);
  return error ? Address{"0.0.0.0"} : to_address(endpoint);
}

Task<> SocketConnection::linger() {
  if (idle_) co_return;
  lingering_ = true;
  error_code error;
  socket_.shutdown(Socket::shutdown_send, error);  // NOLINT(bugprone-unused-return-value)
  const Clock::time_point linger_deadline = Clock::now() + max_timeout_;
  timeout_ = max_timeout_ = std::min(max_timeout_, linger_timeout);
  for (ReceiveResult result = ReceiveResult::data;
       result == ReceiveResult::data && Clock::now() < linger_deadline;) {
    begin_ = end_;
    result = co_await receive();
  }
}

void SocketConnection::stop_lingering() {
  if (lingering_) socket_.cancel();
}

void SocketConnection::check_deadline(Clock::time_point now) {
  if (now >= deadline_) socket_.cancel();
}

void SocketConnection::stop() {
  stopping_ = true;
  max_timeout_ = std::min(max_timeout_, shutdown_timeout);
  timeout_ = std::min(timeout_, max_timeout_);
  if (deadline_ != Clock::time_point::max()) {
    deadline_ = std::min(deadline_, Clock::now() + timeout_);
  }
  if (idle_) socket_.cancel();
}

asio::mutable_buffer SocketConnection::prepare_input_buffer() {
  if (begin_ > 0) std::ranges::copy(get_input(), buffer_->begin());
  end_ -= std::exchange(begin_, 0);
  return asio::buffer(*buffer_) + end_;
}

void SocketConnection::start_timeout() { deadline_ = Clock::now() + timeout_; }

void SocketConnection::stop_timeout(std::size_t bytes_transferred) {
  constexpr auto refill_per_byte = Clock::duration(1s) / Clock::rep{min_bytes_per_second};
  const Clock::duration remaining =
      std::exchange(deadline_, Clock::time_point::max()) - Clock::now();
  timeout_ = std::min(max_timeout_,
                      remaining + refill_per_byte * static_cast<Clock::rep>(bytes_transferred));
}

}  // namespace hamlet::net
