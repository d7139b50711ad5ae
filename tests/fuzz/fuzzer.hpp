#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "classifier/text/format.hpp"

/// For the one source file of a libFuzzer program.
namespace hamlet::fuzz {

/// Each program defines this. An exception that leaves it is a finding.
void try_input(std::string_view input);

/// A broken promise is a crash, so that libFuzzer saves the input.
inline void require(bool kept, std::string_view promise) {
  if (kept) return;
  print_text(stderr, "Broken promise: {}\n", promise);
  std::abort();
}

}  // namespace hamlet::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  hamlet::fuzz::try_input({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
