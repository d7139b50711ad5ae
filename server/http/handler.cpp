#include "server/http/handler.hpp"

#include <chrono>
#include <memory>
#include <utility>
#include <vector>

#include "server/http/exchange.hpp"
#include "server/http/problem.hpp"

namespace hamlet::http {
namespace {

std::string format_busy_reply() {
  const Reply reply = make_problem_reply({ErrorCode::busy, "Too many connections."});
  return format_reply_head(reply, {.content_length = reply.body.size()}) + reply.body;
}

class Handler final : public net::ProtocolHandler {
 public:
  Handler(HandlerSettings settings, Metrics& metrics)
      : settings_(std::move(settings)), metrics_(metrics) {
    for (const Route& route : settings_.routes) {
      timers_.push_back(metrics.make_request_timer(route.path));
    }
  }

  net::Task<> serve_connection(net::Connection& connection) const override {
    RequestParser parser;
    for (bool keep_alive = true; keep_alive;) {
      if (!co_await connection.wait_for_request()) break;
      // Some clients send a CRLF after the body that Content-Length excludes (RFC 9112, 2.2).
      if (const char first = connection.get_input().front(); first == '\r' || first == '\n') {
        connection.consume(1);
        continue;
      }
      const auto start = std::chrono::steady_clock::now();
      parser.start_request();
      Exchange exchange(settings_, connection, parser);
      keep_alive = co_await exchange.run();
      record_metrics(exchange, std::chrono::steady_clock::now() - start);
    }
  }

  std::string_view get_busy_reply() const override {
    metrics_.count_error(503);
    return busy_reply_;
  }

 private:
  void record_metrics(const Exchange& exchange, std::chrono::duration<double> time) const {
    if (exchange.get_route()) timers_[exchange.get_route() - settings_.routes.data()](time);
    if (exchange.get_status() >= 400) metrics_.count_error(exchange.get_status());
  }

  const HandlerSettings settings_;
  Metrics& metrics_;
  const std::string busy_reply_ = format_busy_reply();
  std::vector<Metrics::Timer> timers_;  ///< One for each route.
};

}  // namespace

net::Address listen(net::Server& server, const net::Address& address, HandlerSettings settings,
                    Metrics& metrics) {
  return server.listen(address, std::make_unique<Handler>(std::move(settings), metrics));
}

}  // namespace hamlet::http
