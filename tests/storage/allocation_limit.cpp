#include "tests/storage/allocation_limit.hpp"

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::size_t> max_allocation_bytes = SIZE_MAX;

}  // namespace

#ifndef HAMLET_SANITIZED
// NOLINTBEGIN(cppcoreguidelines-no-malloc, readability-inconsistent-declaration-parameter-name)
void* operator new(std::size_t size) {
  void* memory = size > max_allocation_bytes ? nullptr : std::malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
// NOLINTEND(cppcoreguidelines-no-malloc, readability-inconsistent-declaration-parameter-name)
#endif

namespace hamlet::test {

AllocationLimit::AllocationLimit(std::size_t max_bytes) { max_allocation_bytes = max_bytes; }
AllocationLimit::~AllocationLimit() { max_allocation_bytes = SIZE_MAX; }

bool AllocationLimit::is_supported() {
#ifdef HAMLET_SANITIZED
  return false;
#else
  return true;
#endif
}

}  // namespace hamlet::test
