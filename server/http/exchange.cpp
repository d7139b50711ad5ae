#include "server/http/exchange.hpp"

#include <exception>
#include <functional>
#include <memory>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "server/http/problem.hpp"
#include "server/http/router.hpp"

namespace hamlet::http {
namespace {

using net::ReceiveResult;
using net::Task;

Error make_incomplete_request_error(ReceiveResult result) {
  if (result == ReceiveResult::timeout) {
    return {ErrorCode::request_timeout, "The request timed out. Send it without pausing."};
  }
  return {ErrorCode::protocol_error,
          "The connection closed before the end of the request. Send it again."};
}

}  // namespace

Task<bool> Exchange::run() {
  try {
    while (!parse_head()) {
      const ReceiveResult result = co_await connection_.receive();
      if (result != ReceiveResult::data) throw make_incomplete_request_error(result);
    }
    validate_head();
    if (body_->needs_disk(connection_.get_input().size()) || !parse_body()) co_await receive_body();
    co_await run_handler();
  } catch (const std::exception&) {
    const Error error = to_error(std::current_exception());
    if (error.get_code() == ErrorCode::client_disconnected) co_return false;
    body_.reset();
    reply_ = make_error_reply(error);
  }
  co_return co_await responder_.finish(reply_, skip_body());
}

Reply Exchange::make_error_reply(const Error& error) const {
  const ErrorCode code = error.get_code();
  // The corpus reader cannot tell that the cause of a truncation was a timeout.
  if (has_timed_out_ && (code == ErrorCode::truncated_input || code == ErrorCode::invalid_input)) {
    return make_problem_reply({ErrorCode::request_timeout, error.what(), error.get_details()});
  }
  Reply reply = make_problem_reply(error);
  if (code == ErrorCode::method_not_allowed) {
    const auto methods = find_allowed_methods(settings_.routes, Target(parser_.get_head().target));
    append_text(reply.fields, "Allow: {}\r\n", join_strings(methods, ", "));
  }
  return reply;
}

std::optional<std::string_view> Exchange::parse_some() {
  if (connection_.get_input().empty()) return std::nullopt;
  malformed_ = true;
  const auto [consumed, chunk] = parser_.parse(connection_.get_input());
  malformed_ = false;
  connection_.consume(consumed);
  return consumed == 0 ? std::nullopt : std::optional(chunk);
}

bool Exchange::parse_head() {
  while (!parser_.has_head()) {
    if (!parse_some()) return false;
  }
  return true;
}

bool Exchange::parse_body() {
  while (!parser_.is_done()) {
    const std::optional<std::string_view> chunk = parse_some();
    if (!chunk) return false;
    if (body_) body_->append(*chunk);
  }
  return true;
}

bool Exchange::skip_body() {
  try {
    return !malformed_ && parser_.has_head() && parse_body();
  } catch (const Error&) {
    return false;
  }
}

void Exchange::validate_head() {
  const RequestHead& head = parser_.get_head();
  const Target target(head.target);
  route_ = find_route(settings_.routes, head.method, target);
  settings_.access.authorize(head, route_ ? route_->permission : Permission::classify, connection_);
  if (!route_) throw_routing_error(settings_.routes, head.method, target);
  if (!ascii::is_one_of(head.content_coding, {"", "identity", route_->content_coding})) {
    malformed_ = true;
    throw Error(ErrorCode::unsupported_content_encoding,
                "Omit Content-Encoding. A compressed file is detected by its content "
                "when its Content-Type is application/octet-stream.");
  }
  request_ = make_request(*route_, target);
  request_.quotas = &connection_.get_quotas();
  body_.emplace(head, route_->body_kind, settings_.max_upload_bytes, connection_.get_quotas());
}

Task<> Exchange::receive_body() {
  if (parser_.get_head().expects_continue) {
    co_await connection_.send("HTTP/1.1 100 Continue\r\n\r\n", "");
  }
  const auto parse = [this] { parse_body(); };
  while (true) {
    if (body_->needs_disk(connection_.get_input().size())) {
      co_await connection_.run_on_worker(net::PoolId::read, parse);
    } else {
      parse();
    }
    if (parser_.is_done()) break;
    const ReceiveResult result = co_await connection_.receive();
    if (result == ReceiveResult::data) continue;
    // The complete messages of a truncated corpus are still processed.
    if (route_->body_kind != BodyKind::corpus || !body_->may_contain_multiple_messages()) {
      throw make_incomplete_request_error(result);
    }
    has_timed_out_ = result == ReceiveResult::timeout;
    break;
  }
}

Task<> Exchange::run_handler() {
  const auto attach_body = [this] {
    request_.body = body_->get_source();
    request_.body.is_truncated = !parser_.is_done();
  };
  if (body_->is_in_memory()) {
    attach_body();
  } else {
    co_await connection_.run_on_worker(net::PoolId::read, attach_body);
  }
  if (const auto pool = route_->select_pool ? route_->select_pool(request_) : std::nullopt) {
    co_await responder_.run(*pool, [this] { handle_on_worker(); });
  } else {
    reply_ = route_->handler(request_);
  }
}

void Exchange::handle_on_worker() {
  // Frees the body on this thread and not on the event loop, even after an exception.
  const std::unique_ptr<Body, void (*)(Body*)> guard(&*body_, [](Body* body) { body->clear(); });
  reply_ = route_->handler(request_);
  if (reply_.stream) responder_.run_stream(reply_);
}

}  // namespace hamlet::http
