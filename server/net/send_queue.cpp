#include "server/net/send_queue.hpp"

#include <exception>
#include <utility>
#include <vector>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>

namespace hamlet::net {

Task<bool> send_buffer(Connection& connection, std::string_view head, Buffer& body) {
  if (body.is_in_memory()) co_return co_await connection.send(head, body.view());

  std::vector<char> scratch(4 * Connection::buffer_bytes);
  std::string_view chunk = head;
  std::size_t offset = 0;
  bool sent = true;
  const auto read_next_chunk = [&] {
    chunk = sent ? body.read(offset, scratch) : "";
    offset += chunk.size();
    if (chunk.empty()) body.clear();
  };
  do {
    sent = co_await connection.send(chunk, "");
    co_await connection.run_on_worker(PoolId::read, read_next_chunk);
  } while (!chunk.empty());
  co_return sent;
}

Task<> SendQueue::run(PoolId pool, const std::function<void()>& work) {
  namespace asio = boost::asio;
  const Executor executor = co_await asio::this_coro::executor;
  asio::steady_timer wake_timer(executor, asio::steady_timer::time_point::max());
  // These posts run before the completion handler of `work`, so the timer is still alive.
  wake_ = [&] { asio::post(executor, [&wake_timer] { wake_timer.cancel(); }); };
  bool is_running = true;
  std::exception_ptr failure;
  asio::co_spawn(executor, connection_.run_on_worker(pool, work),
                 [&](std::exception_ptr exception) {
                   failure = std::move(exception);
                   is_running = false;
                   wake_timer.cancel();
                 });

  while (true) {
    if (const std::unique_ptr<Buffer> backlog = take_backlog()) {
      try {
        if (!failed_) failed_ = !co_await send_buffer(connection_, "", *backlog);
      } catch (const std::exception&) {
        failed_ = true;  // An exception must not propagate while `work` runs.
      }
    } else if (is_running) {
      boost::system::error_code cancelled;
      co_await wake_timer.async_wait(asio::redirect_error(use_task, cancelled));
    } else {
      break;
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void SendQueue::enqueue(std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  if (!backlog_) {
    backlog_ = std::make_unique<Buffer>(connection_.get_quotas());
    wake_();
  }
  backlog_->append(bytes);
}

std::unique_ptr<Buffer> SendQueue::take_backlog() {
  const std::scoped_lock lock(mutex_);
  return std::move(backlog_);
}

}  // namespace hamlet::net
