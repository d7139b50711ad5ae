#pragma once

#include <optional>
#include <string_view>

#include "server/http/body.hpp"
#include "server/http/handler.hpp"
#include "server/http/responder.hpp"
#include "server/http/wire.hpp"
#include "server/net/connection.hpp"
#include "storage/error.hpp"

namespace hamlet::http {

/// One request and its reply: parses and validates the head, reads the body, and runs the route's
/// handler. Not thread-safe.
class Exchange {
 public:
  Exchange(const HandlerSettings& settings, net::Connection& connection, RequestParser& parser)
      : settings_(settings),
        connection_(connection),
        parser_(parser),
        responder_(connection, parser.get_head()) {}

  /// Returns whether the connection can be reused.
  net::Task<bool> run();

  /// Valid after run(). The route is null if none matched.
  const Route* get_route() const { return route_; }
  int get_status() const { return reply_.status; }

 private:
  /// Each parses the buffered input, and returns false if more is needed.
  bool parse_head();
  bool parse_body();
  bool skip_body();

  /// Returns the next chunk of the body, possibly empty, or nullopt if more input is needed.
  std::optional<std::string_view> parse_some();

  /// Runs every check that does not need the body.
  void validate_head();
  net::Task<> receive_body();
  net::Task<> run_handler();
  void handle_on_worker();
  Reply make_error_reply(const Error& error) const;

  const HandlerSettings& settings_;
  net::Connection& connection_;
  RequestParser& parser_;
  Responder responder_;
  const Route* route_ = nullptr;
  Request request_;
  std::optional<Body> body_;
  Reply reply_;
  bool has_timed_out_ = false;
  bool malformed_ = false;  ///< If set, the start of the next request is unknown.
};

}  // namespace hamlet::http
