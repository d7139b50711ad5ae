#include "server/http/responder.hpp"

#include "classifier/text/format.hpp"
#include "storage/error.hpp"

namespace hamlet::http {
namespace {

constexpr std::size_t flush_threshold_bytes = 64 * 1024;

}  // namespace

void Responder::run_stream(const Reply& reply) {
  reply.stream([&](std::string_view chunk) {
    if (send_queue_.has_failed()) {
      throw Error(ErrorCode::client_disconnected, "The client disconnected.");
    }
    pending_ += chunk;
    if (chunk.empty() ? !pending_.empty() : pending_.size() >= flush_threshold_bytes) flush(reply);
  });
}

void Responder::flush(const Reply& reply) {
  const Framing framing{std::nullopt, head_.keep_alive && !head_.is_http_1_0, head_.is_http_1_0};
  send_queue_.enqueue((streaming_ ? "" : format_reply_head(reply, framing)) +
                      format_pending_chunk());
  streaming_ = true;
  pending_.clear();
}

net::Task<bool> Responder::finish(const Reply& reply, bool may_keep_alive) {
  if (send_queue_.has_failed()) co_return false;
  bool keep_alive = may_keep_alive && head_.keep_alive && !connection_.is_stopping();
  std::string head;
  std::string_view body = reply.stream ? pending_ : reply.body;
  if (streaming_) {
    pending_ += reply.body;
    head = format_pending_chunk() + (head_.is_http_1_0 ? "" : "0\r\n\r\n");
    body = {};
    keep_alive = keep_alive && !head_.is_http_1_0;
  } else {
    const std::size_t length = reply.buffer ? reply.buffer->size() : body.size();
    head = format_reply_head(reply, {length, keep_alive, head_.is_http_1_0});
  }
  const bool has_body = head_.method != "HEAD";
  if (has_body && reply.buffer) {
    co_return (co_await net::send_buffer(connection_, head, *reply.buffer)) && keep_alive;
  }
  co_return (co_await connection_.send(head, has_body ? body : "")) && keep_alive;
}

std::string Responder::format_pending_chunk() const {
  if (head_.is_http_1_0 || pending_.empty()) return pending_;
  return format_text("{:x}\r\n{}\r\n", pending_.size(), pending_);
}

}  // namespace hamlet::http
