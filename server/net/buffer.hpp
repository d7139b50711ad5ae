#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "server/common/spool.hpp"
#include "server/net/quota.hpp"

namespace hamlet::net {

inline constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// The quotas that the buffers of all protocols share. Thread-safe.
struct BufferQuotas {
  Quota memory{unlimited};
  Quota disk{unlimited};
  Quota files{unlimited};
};

/// A request or reply body that spills to a temporary file when it does not fit in memory. A call
/// that writes to the file throws busy if a quota is exhausted, or std::system_error, and leaves
/// the contents unchanged. Not thread-safe.
class Buffer {
 public:
  /// Memory per buffer that is exempt from the quota, so that small messages are still served after
  /// large ones have exhausted it.
  static constexpr std::size_t quota_exempt_bytes = 64 * 1024;

  struct Sizes {
    std::size_t max_memory_bytes = 1024 * 1024;
    /// Above this size the buffer overflows: it discards its contents and all further input.
    std::size_t max_total_bytes = unlimited;
  };

  Buffer(BufferQuotas& quotas, Sizes sizes);
  explicit Buffer(BufferQuotas& quotas) : Buffer(quotas, Sizes{}) {}

  /// Takes ownership of a complete `file`, whose size is not charged to the disk quota.
  Buffer(BufferQuotas& quotas, std::unique_ptr<Spool> file);

  /// Reserves memory for `bytes` more. Returns false if appending them would block on disk I/O.
  bool reserve(std::size_t bytes);
  void append(std::string_view bytes);

  std::size_t size() const { return get_spooled_size() + memory_tail_.size(); }
  bool has_overflowed() const { return overflowed_; }
  bool is_in_memory() const { return !file_; }

  /// Returns the contents, memory-mapped if they are spooled. Do not append afterwards.
  std::string_view view() { return file_ ? spill_to_file().view() : memory_tail_; }

  /// Moves all contents to the temporary file, and returns it.
  Spool& spill_to_file();

  /// Returns some of the bytes from `offset`, possibly stored in `scratch`. Empty at the end.
  std::string_view read(std::size_t offset, std::span<char> scratch) const;

  /// Frees the contents and releases the quotas. Freeing a large file is too slow for an event
  /// loop.
  void clear();

 private:
  std::size_t get_spooled_size() const { return file_ ? file_->size() : 0; }
  void write_to_file(std::string_view bytes);

  const Sizes sizes_;
  Quota::Reservation memory_;
  Quota::Reservation disk_;
  Quota::Reservation files_;
  std::unique_ptr<Spool> file_;
  std::string memory_tail_;  ///< The bytes after those in `file_`.
  std::size_t reserved_ = 0;
  bool overflowed_ = false;
};

}  // namespace hamlet::net
