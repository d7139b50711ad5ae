#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "server/corpus/bytes/input.hpp"

namespace hamlet::corpus {

/// Splits a top-level JSON array or sequence into values, so that only one is in memory. It does
/// not validate them. Not thread-safe.
class JsonSplitter {
 public:
  explicit JsonSplitter(Input& input) : input_(input) {}

  /// Skips the current value and white space. Returns false at the end.
  bool has_more();

  /// Skips `punctuation` and returns true, if it is next.
  bool skip_punctuation(char punctuation);

  /// Returns the next value, valid until the next call, or nullopt if it is over max_message_bytes.
  std::optional<std::string_view> read_value();

  std::uint64_t get_line() const { return line_; }

  /// `offset` is relative to the current value.
  Error make_syntax_error(std::string_view cause, std::size_t offset = 0) const;

 private:
  void skip(std::size_t count);

  Input& input_;
  std::size_t length_ = 0;  ///< Of the current value, which the window begins with.
  std::uint64_t line_ = 1;
};

}  // namespace hamlet::corpus
