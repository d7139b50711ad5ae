#pragma once

#include <cstddef>

namespace hamlet::test {

/// While it lives, operator new throws std::bad_alloc for more than `max_bytes`, on every thread.
class AllocationLimit {
 public:
  explicit AllocationLimit(std::size_t max_bytes);
  ~AllocationLimit();

  /// False under a sanitizer, which needs its own operator new.
  static bool is_supported();
};

}  // namespace hamlet::test
