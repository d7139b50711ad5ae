#include "server/milter/handler.hpp"

#include <chrono>
#include <exception>
#include <functional>
#include <memory>

#include "server/common/log.hpp"
#include "server/milter/session.hpp"
#include "server/net/allowlist.hpp"
#include "server/net/connection.hpp"
#include "storage/error.hpp"

namespace hamlet::milter {
namespace {

using net::Connection;
using net::Task;

/// The MTA sends nothing while it waits for its SMTP client, and a slow client's mail must not pass
/// unfiltered. libmilter uses the same timeout.
constexpr std::chrono::hours mta_idle_timeout{2};

net::Allowlist make_allowlist(const Settings& settings) {
  return {settings.allow, "--milter-allow"};
}

/// The protocol has no error reply, so every error is logged and has the same effect.
void log_failure(const Connection& connection, const std::exception& error) {
  log::warning("milter_failed", {{"peer", connection.get_peer().ip}, {"reason", error.what()}});
}

class Handler final : public net::ProtocolHandler {
 public:
  Handler(const Settings& settings, const service::Classifier& classifier, Metrics& metrics)
      : settings_(settings),
        allowlist_(make_allowlist(settings)),
        classifier_(classifier),
        timer_(metrics.make_request_timer("milter")) {}

  Task<> serve_connection(Connection& connection) const override {
    try {
      co_await process_packets(connection);
    } catch (const Error& error) {
      log_failure(connection, error);
    }
  }

  /// With no reply, the MTA applies its default action, as if Hamlet were down.
  std::string_view get_busy_reply() const override { return {}; }

 private:
  Task<> process_packets(Connection& connection) const {
    if (!allowlist_.is_allowed(connection.get_peer())) {
      throw Error(ErrorCode::forbidden, "This address is not listed in --milter-allow.");
    }
    PacketReader reader;
    Session session(connection.get_quotas());
    for (bool is_open = co_await connection.wait_for_request(); is_open;) {
      std::string_view input = connection.get_input();
      const std::optional<Packet> packet = reader.read_packet(input);
      connection.consume(connection.get_input().size() - input.size());
      if (packet) {
        is_open = co_await handle_packet(connection, session, *packet);
      } else if (reader.is_within_packet() || session.is_within_message()) {
        if (co_await connection.receive() != net::ReceiveResult::data) {
          throw Error(ErrorCode::protocol_error, "The MTA disconnected or timed out.");
        }
      } else {
        is_open = co_await connection.wait_for_request(mta_idle_timeout);
      }
    }
  }

  /// Returns whether the connection stays open.
  Task<bool> handle_packet(Connection& connection, Session& session, const Packet& packet) const {
    const Session::NextAction next = session.process_packet(packet);
    if (next == Session::NextAction::classify) co_await classify_message(connection, session);
    const std::string replies = session.take_replies();
    if (replies.empty()) co_return next != Session::NextAction::close;
    co_return co_await connection.send(replies, "");
  }

  Task<> classify_message(Connection& connection, Session& session) const {
    const auto start = std::chrono::steady_clock::now();
    Transaction& transaction = session.get_transaction();
    service::ClassifyOptions classify_options;
    if (settings_.user_models) classify_options.model = transaction.get_recipient_model();
    service::MailVerdict result;
    const auto classify = [&] {
      if (const auto mail = transaction.get_mail()) {
        result = classifier_.classify(*mail, classify_options);
      }
    };
    try {
      if (classifier_.is_fast(transaction.size(), classify_options)) {
        classify();
      } else {
        co_await connection.run_on_worker(net::PoolId::read, classify);
      }
    } catch (const std::exception& error) {
      log_failure(connection, error);
      session.accept({});
      co_return;
    }
    if (settings_.reject && service::compute_spam_score(result) >= *settings_.reject) {
      session.reject();
    } else {
      session.accept(service::make_verdict_fields(result));
    }
    timer_(std::chrono::steady_clock::now() - start);
  }

  const Settings settings_;
  const net::Allowlist allowlist_;
  const service::Classifier& classifier_;
  const Metrics::Timer timer_;
};

}  // namespace

void validate_settings(const Settings& settings) {
  if (!settings.listen.empty()) net::parse_address(settings.listen);
  make_allowlist(settings);
  if (settings.reject && *settings.reject < service::required_score) {
    throw Error(
        ErrorCode::invalid_config,
        "--milter-reject takes a score of 5 or more, such as 10. Below 5, mail is not spam.");
  }
}

net::Address listen(net::Server& server, const Settings& settings,
                    const service::Classifier& classifier, Metrics& metrics) {
  return server.listen(net::parse_address(settings.listen),
                       std::make_unique<Handler>(settings, classifier, metrics));
}

}  // namespace hamlet::milter
