#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "server/corpus/reader.hpp"

namespace hamlet::corpus {

/// A range of bytes in memory or in a regular file, which can be read repeatedly. It owns neither.
struct Bytes {
  std::string_view memory{};
  int descriptor = -1;  ///< If negative, the bytes are in `memory`.
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  bool is_truncated = false;  ///< The sender stopped before the end.

  static Bytes from_memory(std::string_view memory) {
    return {.memory = memory, .size = memory.size()};
  }

  Bytes get_slice(std::uint64_t start, std::uint64_t length) const {
    return {.memory = memory, .descriptor = descriptor, .offset = offset + start, .size = length};
  }
};

/// Returns an Error whose message is the printable `path`, or "The input", and then `predicate`.
Error make_input_error(std::string_view path, ErrorCode code, std::string_view predicate);

/// A sliding window over a byte stream. An Error from the stream is deferred until the bytes before
/// it are consumed, so that later damage loses no complete message. Not thread-safe.
class Input {
 public:
  /// Fills a prefix of its argument and returns that length, which is 0 only at the end.
  using ReadFunction = std::function<std::size_t(std::span<char>)>;

  Input(std::string name, const Bytes& bytes);
  Input(std::string name, ReadFunction read_some);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  /// Returns the bytes that were read and not yet skipped. Valid until the next read.
  std::string_view get_window() const { return window_; }
  void skip(std::size_t count);

  /// Extends the window. Returns false at the end, and throws if the end is premature.
  bool read_more();

  /// Returns the window, extended to at least `count` bytes if possible. Throws no Error.
  std::string_view peek(std::size_t count);

  /// Returns all remaining bytes, or nullopt if they exceed max_message_bytes.
  std::optional<std::string_view> peek_all();

  void skip_to_end();
  void throw_if_failed() const;

  std::uint64_t get_position() const { return position_; }

  /// Returns nullopt if the input is not seekable.
  std::optional<std::uint64_t> get_size() const;
  void seek(std::uint64_t position);

  const std::string& get_name() const { return name_; }

  Error make_error(ErrorCode code, std::string_view predicate) const {
    return make_input_error(name_, code, predicate);
  }

  /// Records a failed checksum or an invalid compressed block, and returns the error to throw.
  /// Unlike a truncated input, a corrupt one may have yielded wrong bytes before the failure.
  Error mark_corrupt(std::string_view cause);

  /// Whether `error` came from mark_corrupt() on this input, and not on one nested in it.
  bool is_own_corruption(const Error& error) const { return error.what() == corruption_message_; }

 private:
  bool extend_window();
  std::size_t read_from_file(std::span<char> output) const;

  std::string name_;
  std::optional<Bytes> bytes_;
  ReadFunction read_some_;
  std::string buffer_;
  std::string_view window_;
  std::uint64_t position_ = 0;
  bool has_ended_ = false;
  std::optional<std::string> corruption_message_;
  std::exception_ptr pending_error_;
};

}  // namespace hamlet::corpus
