#include "server/spamd/handler.hpp"

#include <chrono>
#include <exception>
#include <limits>
#include <memory>

#include "classifier/text/ascii.hpp"
#include "server/common/log.hpp"
#include "server/net/allowlist.hpp"
#include "server/net/connection.hpp"
#include "server/net/send_queue.hpp"
#include "server/spamd/reply.hpp"
#include "server/spamd/responder.hpp"
#include "storage/error.hpp"

namespace hamlet::spamd {
namespace {

using net::Connection;
using net::Task;

net::Allowlist make_allowlist(const Settings& settings) {
  return {settings.allow, "--spamd-allow"};
}

/// Returns false if the client has shut down its side.
Task<bool> receive_more(Connection& connection) {
  const net::ReceiveResult result = co_await connection.receive();
  if (result == net::ReceiveResult::timeout) {
    throw Error(ErrorCode::request_timeout, "The request timed out.");
  }
  co_return result == net::ReceiveResult::data;
}

Task<Request> read_request(Connection& connection) {
  while (true) {
    if (auto request = parse_request(connection.get_input())) {
      connection.consume(request->head_bytes);
      co_return *request;
    }
    if (!co_await receive_more(connection)) {
      throw Error(ErrorCode::protocol_error, "The request ended before the empty line.");
    }
  }
}

Task<> read_body(Connection& connection, const Request& request, net::Buffer& body) {
  if (request.content_length) body.reserve(*request.content_length);
  std::size_t remaining = request.content_length.value_or(std::numeric_limits<std::size_t>::max());
  while (true) {
    const std::string_view chunk = connection.get_input().substr(0, remaining);
    body.append(chunk);
    connection.consume(chunk.size());
    remaining -= chunk.size();
    // Two statements: in a loop's condition, GCC 16 awaits the right operand of && regardless.
    if (remaining == 0) break;
    if (!co_await receive_more(connection)) break;
  }
  if (request.content_length && (remaining > 0 || !ascii::trim(connection.get_input()).empty())) {
    throw Error(ErrorCode::protocol_error, "The body size does not match Content-length.");
  }
}

class Handler final : public net::ProtocolHandler {
 public:
  Handler(const Settings& settings, const service::Classifier& classifier,
          const training::Trainer& trainer, Metrics& metrics)
      : allowlist_(make_allowlist(settings)),
        responder_(settings, classifier, trainer),
        timer_(metrics.make_request_timer("spamd")) {}

  Task<> serve_connection(Connection& connection) const override {
    std::string reply;
    try {
      co_await handle_request(connection);
      co_return;
    } catch (const std::exception& error) {
      // Clients discard the reason, so it is also logged.
      log::warning("spamd_failed", {{"peer", connection.get_peer().ip}, {"reason", error.what()}});
      reply = format_error_reply(to_error(std::current_exception()));
    }
    co_await connection.send(reply, "");
  }

  std::string_view get_busy_reply() const override { return busy_reply_; }

 private:
  Task<> handle_request(Connection& connection) const {
    if (!allowlist_.is_allowed(connection.get_peer())) {
      throw Error(ErrorCode::forbidden, "This address is not listed in --spamd-allow.");
    }
    if (!co_await connection.wait_for_request()) co_return;
    const auto start = std::chrono::steady_clock::now();
    const Request request = co_await read_request(connection);
    if (request.command == Command::ping) {
      co_await connection.send(pong_reply, "");
    } else if (request.command != Command::skip) {
      co_await handle_message(connection, request);
      timer_(std::chrono::steady_clock::now() - start);
    }
  }

  Task<> handle_message(Connection& connection, const Request& request) const {
    net::BufferQuotas& quotas = connection.get_quotas();
    net::Buffer body(quotas, get_buffer_sizes(request));
    co_await read_body(connection, request, body);

    std::string reply_head;
    net::Buffer reply_body(quotas, {.max_memory_bytes = max_message_bytes});
    const auto respond = [&] {
      reply_head = responder_.respond(request, body, quotas, reply_body);
    };
    if (const auto pool = responder_.select_pool(request, body.size())) {
      co_await connection.run_on_worker(*pool, respond);
    } else {
      respond();
    }
    co_await net::send_buffer(connection, reply_head, reply_body);
  }

  net::Allowlist allowlist_;
  Responder responder_;
  Metrics::Timer timer_;
  std::string busy_reply_ = format_error_reply({ErrorCode::busy, "Too many connections."});
};

}  // namespace

void validate_settings(const Settings& settings) {
  if (!settings.listen.empty()) net::parse_address(settings.listen);
  make_allowlist(settings);
}

net::Address listen(net::Server& server, const Settings& settings,
                    const service::Classifier& classifier, const training::Trainer& trainer,
                    Metrics& metrics) {
  return server.listen(net::parse_address(settings.listen),
                       std::make_unique<Handler>(settings, classifier, trainer, metrics));
}

}  // namespace hamlet::spamd
