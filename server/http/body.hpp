#pragma once

#include <cstddef>
#include <string_view>

#include "server/http/route.hpp"
#include "server/http/wire.hpp"
#include "server/net/buffer.hpp"

namespace hamlet::http {

/// Returns whether `content_type` declares exactly one message.
bool is_one_message(std::string_view content_type);

/// Returns whether `body` is one message, or in memory and not compressed. It does no I/O, so an
/// event loop may call it. Throws Error for malformed form data.
bool is_small_body(const corpus::Source& body);

/// Accumulates a request body within the limits of its route. Not thread-safe.
class Body {
 public:
  /// Both throw too_large for an oversized body and busy if a quota is exhausted. The constructor
  /// checks Content-Length.
  Body(const RequestHead& head, BodyKind kind, std::size_t max_upload_bytes,
       net::BufferQuotas& quotas);
  void append(std::string_view chunk);

  /// Returns whether appending up to `bytes` would block on disk I/O.
  bool needs_disk(std::size_t bytes);

  /// Returns whether the bytes so far may be a corpus that contains a complete message.
  bool may_contain_multiple_messages() const {
    return bytes_.size() > 0 && !is_one_message(head_.content_type);
  }

  /// Call after the last append(). The result is valid until clear(). Blocks on disk I/O unless
  /// is_in_memory(). Throws invalid_input if a required body is empty.
  corpus::Source get_source();
  bool is_in_memory() const { return bytes_.is_in_memory(); }
  void clear() { bytes_.clear(); }

 private:
  bool may_spool() const { return kind_ == BodyKind::mail || kind_ == BodyKind::corpus; }
  void reserve(std::size_t bytes);

  const RequestHead& head_;
  const BodyKind kind_;
  const std::size_t max_bytes_;
  net::Buffer bytes_;
};

}  // namespace hamlet::http
