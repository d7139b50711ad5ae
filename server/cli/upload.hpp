#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "server/corpus/reader.hpp"
#include "server/net/buffer.hpp"

struct archive;

namespace hamlet::cli {

/// The body of one request to /v1/train or /v1/forget: a pax archive with a directory for each
/// label, from which the server reads the same messages in the same order, with their original
/// locations. Not thread-safe.
class Upload {
 public:
  Upload();

  /// Throws if the archive must be spooled to a temporary file, and that fails.
  void add_message(const corpus::Message& message);
  std::size_t size() const { return message_count_; }

  /// Returns the archive. No message may be added afterwards.
  std::string_view finish_archive();

 private:
  /// Moves pending_ to bytes_. Throws unless the preceding libarchive call `has_succeeded`.
  void flush_pending(bool has_succeeded);

  net::BufferQuotas room_;
  net::Buffer bytes_{room_, {.max_memory_bytes = 16 * 1024 * 1024}};
  std::string pending_;  ///< Output of libarchive, whose callback must not throw as bytes_ can.
  std::size_t message_count_ = 0;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace hamlet::cli
