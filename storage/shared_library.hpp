#pragma once

#include <stdexcept>
#include <string>

#include <dlfcn.h>

namespace hamlet {

/// Returns the address of `symbol`. Loads `library` if necessary, and never unloads it.
inline void* load_symbol(const char* library, const char* symbol) {
  void* handle = dlopen(library, RTLD_LAZY);
  void* address = handle == nullptr ? nullptr : dlsym(handle, symbol);
  if (address != nullptr) return address;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the error for each thread.
  throw std::runtime_error(std::string("Cannot load a required library: ") + dlerror());
}

}  // namespace hamlet

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming): names are the library's.
/// Hides a C function behind an object that is called like it, and loads `library` at the first
/// call. Linking a library costs every command the time to load it and all that it needs, which
/// for libcurl or libpq is longer than classifying takes. Threads may share the object.
/// The Debian package must name the library in its dependencies.
#define HAMLET_LOAD_ON_USE(library, function)                                        \
  constexpr struct {                                                                 \
    using Pointer = decltype(&::function);                                           \
    operator Pointer() const { /* NOLINT(google-explicit-constructor) */             \
      static void* const address = load_symbol(library, HAMLET_STRINGIFY(function)); \
      return reinterpret_cast<Pointer>(address);                                     \
    }                                                                                \
  } function {                                                                       \
  }
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

/// After expansion, since ICU's names are macros that add its version.
#define HAMLET_STRINGIFY(function) #function
