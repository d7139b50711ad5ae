#pragma once

#include <string>
#include <string_view>

namespace hamlet {

/// Resolves U+202E RIGHT-TO-LEFT OVERRIDE, under which "sllip" is displayed as "pills". An override
/// lasts until U+202C or the end of the line, which may be in a later chunk. Not thread-safe.
class BidiOverrideResolver {
 public:
  /// Returns the next chunk, `text`, in reading order. The result is `text` itself if no override
  /// applies, and is valid until the next call.
  std::string_view resolve_chunk(std::string_view text);

 private:
  bool is_open_ = false;
  std::string buffer_;
};

}  // namespace hamlet
