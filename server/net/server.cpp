#include "server/net/server.hpp"

#include <algorithm>
#include <csignal>
#include <deque>
#include <list>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <sys/resource.h>

#include "classifier/text/format.hpp"
#include "server/common/log.hpp"
#include "server/net/socket_connection.hpp"
#include "storage/error.hpp"

namespace hamlet::net {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr auto deadline_check_interval = 250ms;
/// When descriptors run out, lingering clients get this long to read their last reply.
constexpr auto accept_retry_delay = 50ms;

void log_failure(const std::exception_ptr& failure) {
  try {
    if (failure) std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    log::error("connection_failed", {{"cause", error.what()}});
  }
}

/// The partition of RLIMIT_NOFILE, so that no use can starve another.
struct DescriptorLimits {
  std::size_t connections = 0;
  std::size_t rejections = 0;  ///< Clients above `connections` that are being sent the busy reply.
  std::size_t spools = 0;
};

/// Raises RLIMIT_NOFILE to its hard limit, and partitions it.
DescriptorLimits partition_descriptors(std::size_t requested_connections, unsigned threads) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  const std::size_t reserved = 64 + 3 * std::size_t{threads};
  const std::size_t available = files.rlim_cur - std::min(files.rlim_cur / 2, reserved);
  const std::size_t rejections = std::min<std::size_t>(available / 8, 128);
  const std::size_t connections =
      std::min(requested_connections, available - rejections - available / 8);
  if (connections < requested_connections) {
    log::warning("few_descriptors", {{"connections", std::to_string(connections)},
                                     {"fix", "raise the limit on open files"}});
  }
  return {connections, rejections, available - rejections - connections};
}

/// One thread and its connections. Other threads only post to its context.
struct EventLoop {
  asio::io_context context{1};
  asio::steady_timer timer{context};
  std::list<SocketConnection> connections;
  bool stopping = false;

  /// Checks deadlines periodically, and keeps the context running until the last connection closes.
  Task<> monitor_deadlines() {
    while (!stopping || !connections.empty()) {
      error_code cancelled;
      timer.expires_after(deadline_check_interval);
      co_await timer.async_wait(asio::redirect_error(use_task, cancelled));
      const Clock::time_point now = Clock::now();
      for (SocketConnection& connection : connections) connection.check_deadline(now);
    }
  }

  void stop() {
    stopping = true;
    for (SocketConnection& connection : connections) connection.stop();
    timer.cancel();
  }

  void stop_lingering() {
    for (SocketConnection& connection : connections) connection.stop_lingering();
  }

  void remove_connection(std::list<SocketConnection>::iterator connection) {
    connections.erase(connection);
    if (stopping && connections.empty()) timer.cancel();
  }
};

}  // namespace

class Server::Impl {
 public:
  Impl(const Limits& limits, unsigned threads)
      : limits_(limits),
        descriptors_(partition_descriptors(limits.connections, threads)),
        loops_(threads),
        pools_(limits_, threads) {}

  Address listen(const Address& address, std::unique_ptr<const ProtocolHandler> handler) {
    Listener& listener =
        listeners_.emplace_back(open_acceptor(get_first_executor(), address), std::move(handler));
    asio::co_spawn(get_first_executor(), accept_connections(listener), log_failure);
    return {address.ip, to_address(listener.acceptor.local_endpoint()).port, address.path};
  }

  void run() {
    signals_.async_wait([this](error_code, int) { stop(); });
    std::vector<std::jthread> threads;
    for (EventLoop& loop : loops_) {
      asio::co_spawn(loop.context, loop.monitor_deadlines(), log_failure);
      threads.emplace_back([&loop] { loop.context.run(); });
    }
  }

  std::size_t get_connection_count() const { return connections_.get_used(); }
  std::size_t get_buffered_bytes() const { return quotas_.memory.get_used(); }

 private:
  struct Listener {
    Acceptor acceptor;
    std::unique_ptr<const ProtocolHandler> handler;
  };

  Executor get_first_executor() { return loops_.front().context.get_executor(); }

  /// While no descriptor is free, new clients wait in the listen backlog and are not dropped.
  Task<> accept_connections(Listener& listener) {
    error_code last_error;
    for (std::size_t accept_count = 0; listener.acceptor.is_open(); ++accept_count) {
      Quota::Reservation descriptor(sockets_);
      if (!descriptor.try_acquire(1)) {
        co_await free_descriptors();
        continue;
      }
      EventLoop& loop = loops_[accept_count % loops_.size()];
      Socket socket(loop.context);
      error_code error;
      co_await listener.acceptor.async_accept(socket, asio::redirect_error(use_task, error));
      if (!listener.acceptor.is_open()) break;
      if (!error) {
        asio::co_spawn(
            loop.context,
            run_connection(loop, std::move(socket), std::move(descriptor), *listener.handler),
            log_failure);
      } else {
        if (error != last_error) log::warning("accept_failed", {{"cause", error.message()}});
        co_await free_descriptors();
      }
      last_error = error;
    }
  }

  Task<> free_descriptors() {
    asio::steady_timer delay(get_first_executor(), accept_retry_delay);
    co_await delay.async_wait(use_task);
    for (EventLoop& loop : loops_) asio::post(loop.context, [&loop] { loop.stop_lingering(); });
  }

  Task<> run_connection(EventLoop& loop, Socket socket,
                        [[maybe_unused]] Quota::Reservation descriptor,
                        const ProtocolHandler& handler) {
    Quota::Reservation slot(connections_);
    const bool has_slot = slot.try_acquire(1);
    const auto connection = loop.connections.emplace(loop.connections.end(), std::move(socket),
                                                     limits_, quotas_, pools_);
    if (loop.stopping) connection->stop();
    try {
      if (has_slot) {
        co_await handler.serve_connection(*connection);
      } else {
        co_await connection->send(handler.get_busy_reply(), "");
      }
      co_await connection->linger();
    } catch (const std::exception&) {
      log_failure(std::current_exception());
    }
    loop.remove_connection(connection);
  }

  void stop() {
    log::info("stopping");
    signals_.clear();  // A second signal terminates the process immediately.
    for (Listener& listener : listeners_) listener.acceptor.close();
    for (EventLoop& loop : loops_) asio::post(loop.context, [&loop] { loop.stop(); });
  }

  const Limits limits_;
  const DescriptorLimits descriptors_;
  Quota connections_{descriptors_.connections};
  Quota sockets_{descriptors_.connections + descriptors_.rejections};
  BufferQuotas quotas_{Quota(limits_.buffered_bytes), Quota(limits_.get_max_spooled_bytes()),
                       Quota(descriptors_.spools)};
  std::deque<EventLoop> loops_;
  asio::signal_set signals_{get_first_executor(), SIGTERM, SIGINT};
  std::deque<Listener> listeners_;
  WorkerPools pools_;  ///< Declared after `loops_`, because its threads post to them.
};

Server::Server(const Limits& limits, unsigned threads)
    : impl_(std::make_unique<Impl>(limits, resolve_thread_count(threads))) {
  // A closed pipe or a file size limit must fail one request, not terminate the server.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

Server::~Server() = default;

Address Server::listen(const Address& address, std::unique_ptr<const ProtocolHandler> handler) {
  try {
    return impl_->listen(address, std::move(handler));
  } catch (const boost::system::system_error& error) {
    throw Error(ErrorCode::service_unavailable,
                format_text("Cannot listen on {}: {}. Choose another address or port, "
                            "or stop the process that uses it.",
                            to_string(address), error.code().message()));
  }
}

void Server::run() { impl_->run(); }
std::size_t Server::get_connection_count() const { return impl_->get_connection_count(); }
std::size_t Server::get_buffered_bytes() const { return impl_->get_buffered_bytes(); }

}  // namespace hamlet::net
