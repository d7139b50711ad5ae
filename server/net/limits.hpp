#pragma once

#include <chrono>
#include <cstddef>

namespace hamlet::net {

/// Resource limits, shared by all protocols.
struct Limits {
  std::size_t connections = 4096;
  std::size_t buffered_bytes =
      512 * 1024 * 1024;  ///< Total for request and reply bodies in memory.
  std::size_t upload_bytes = std::size_t{16} << 30U;  ///< Per request.
  std::size_t write_queue = 1024;                     ///< Mutations that are queued or running.
  std::chrono::seconds idle_timeout{120};             ///< Between requests.
  /// How long a client may stall, or fall behind min_bytes_per_second, within a request or reply.
  std::chrono::seconds stall_timeout{30};

  /// The limit on all temporary files. One upload cannot exhaust it.
  std::size_t get_max_spooled_bytes() const { return 2 * upload_bytes; }
};

inline constexpr std::size_t min_bytes_per_second = 1024;

}  // namespace hamlet::net
