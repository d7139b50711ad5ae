#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/corpus/reader.hpp"
#include "server/http/query.hpp"
#include "server/net/buffer.hpp"
#include "server/net/pool_id.hpp"

/// The interface between the HTTP server and route handlers, which never access a socket.
namespace hamlet::http {

/// Each level includes the previous ones.
enum class Permission : std::uint8_t { none, classify, full };

/// How a route's request body is buffered.
enum class BodyKind : std::uint8_t {
  none,
  message,  ///< In memory, up to max_message_bytes.
  mail,     ///< One message of any size, memory-mapped from a spool file if it is large.
  corpus,   ///< Spooled if it is large, and passed to the handler even if truncated.
};

struct Request {
  Query query{};
  std::string path_argument{};          ///< The decoded value of the path's {placeholder}.
  corpus::Source body{};                ///< `bytes` is a string_view, except with BodyKind::corpus.
  net::BufferQuotas* quotas = nullptr;  ///< For Reply::buffer.
  std::string_view client_protocol = "http";  ///< Recorded in the training log.
};

struct Reply {
  /// Throws client_disconnected once the client has disconnected or timed out.
  using Sink = std::function<void(std::string_view)>;

  int status = 200;
  std::string_view content_type = "application/json";
  std::string body{};
  std::string fields{};  ///< Extra header lines, each ending in CRLF. Never client input.

  /// Replaces `body` when it may be large.
  std::unique_ptr<net::Buffer> buffer{};

  /// Replaces `body`, on a worker pool only. It writes chunks to the sink, which never blocks on
  /// the client. An empty chunk flushes. An exception before the first flush replaces the reply.
  std::function<void(const Sink&)> stream{};
};

struct Route {
  std::string_view method;  ///< A GET route also serves HEAD.
  std::string_view path;    ///< It may end in a {placeholder}.
  Permission permission = Permission::full;
  BodyKind body_kind = BodyKind::none;
  std::vector<std::string_view> parameters{};  ///< Any other name is rejected.
  bool ignores_query = false;                  ///< For pages that read their query in the browser.

  /// A Content-Encoding that `handler` decodes. Others are rejected.
  std::string_view content_coding{};

  /// Selects the worker pool for `handler`. If this is empty or returns nullopt, `handler` runs on
  /// the event loop and must not block.
  std::function<std::optional<net::PoolId>(const Request&)> select_pool{};

  /// Must be thread-safe. An exception becomes a problem document.
  std::function<Reply(const Request&)> handler;
};

using Routes = std::vector<Route>;

}  // namespace hamlet::http
