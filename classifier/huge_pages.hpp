#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <string>

#include <sys/mman.h>

/// Large allocations on transparent huge pages. Thread-safe.
namespace hamlet {

inline constexpr std::size_t huge_page_bytes = 2 * 1024 * 1024;

/// Calls text.reserve(bytes), and requests huge pages for a large buffer. Page faults otherwise
/// dominate the processing time of a large message.
inline void reserve_with_huge_pages(std::string& text, std::size_t bytes) {
  if (bytes <= text.capacity()) return;
  text.reserve(bytes);
  void* start = text.data();
  if (std::align(huge_page_bytes, huge_page_bytes, start, bytes)) {
    madvise(start, bytes, MADV_HUGEPAGE);
  }
}

/// Allocates large arrays with mmap() and requests huge pages. Random lookups in a large model
/// otherwise miss the TLB, and malloc would retain the arrays that a growing table frees.
template <typename T>
struct HugePageAllocator {
  using value_type = T;

  static T* allocate(std::size_t count) {
    if (!is_large(count)) return std::allocator<T>{}.allocate(count);
    void* memory = mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    madvise(memory, count * sizeof(T), MADV_HUGEPAGE);
    return static_cast<T*>(memory);
  }

  static void deallocate(T* memory, std::size_t count) {
    if (is_large(count)) {
      munmap(memory, count * sizeof(T));
    } else {
      std::allocator<T>{}.deallocate(memory, count);
    }
  }

  bool operator==(const HugePageAllocator&) const = default;

 private:
  static bool is_large(std::size_t count) { return count * sizeof(T) >= huge_page_bytes; }
};

}  // namespace hamlet
