#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace hamlet {

/// An unlinked temporary file in $TMPDIR, for data too large for memory. Any call may throw
/// std::system_error. Not thread-safe.
class Spool {
 public:
  Spool();

  /// Opens the existing file at `path`, and unlinks it.
  explicit Spool(const std::string& path);

  ~Spool();
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;

  /// If it throws, the size and contents are unchanged.
  void append(std::string_view bytes);
  std::size_t size() const { return size_; }

  /// The file offset is 0.
  int get_descriptor() const { return descriptor_; }

  /// Reads from `offset` until `buffer` is full or the file ends, and returns the bytes read.
  std::string_view read(std::size_t offset, std::span<char> buffer) const;

  /// Returns the whole file, memory-mapped. Do not append afterwards.
  std::string_view view();

 private:
  int descriptor_ = -1;
  std::size_t size_ = 0;
  void* mapping_ = nullptr;
};

}  // namespace hamlet
