#pragma once

#include <cstdint>

namespace hamlet::net {

/// Identifies a worker pool for work that would block an event loop. Each pool has its own threads
/// and bounded queue, so that none can starve another.
enum class PoolId : std::uint8_t {
  read,   ///< Classification of large messages, and database queries.
  write,  ///< Small mutations. Many run concurrently, so that they share a group commit.
  bulk,   ///< Corpora, evaluations and backups, at low CPU priority.
};

}  // namespace hamlet::net
