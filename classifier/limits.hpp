#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace hamlet {

/// Protocol handlers reject a larger message. Any other message is scored.
inline constexpr std::size_t max_message_bytes = 64 * 1024 * 1024;

inline constexpr std::size_t max_header_fields = 1000;       ///< Per part.
inline constexpr std::size_t max_header_field_bytes = 8192;  ///< Per field value.
inline constexpr std::size_t max_parts = 1000;
inline constexpr std::size_t max_mime_depth = 32;
inline constexpr std::size_t max_html_depth = 512;

/// A limit that a message exceeded. The message is still parsed and scored.
enum class Limit : std::uint8_t {
  header_fields,
  header_field_bytes,
  parts,
  mime_depth,
  html_depth
};

/// A set of Limit values. A value type.
class LimitsReached {
 public:
  void add(Limit limit) { bits_ |= 1U << static_cast<unsigned>(limit); }
  bool empty() const { return bits_ == 0; }

  /// Returns the names used in replies, such as "parts" and "mime_depth".
  std::vector<std::string_view> get_names() const {
    std::vector<std::string_view> reached;
    unsigned bit = 1;
    for (const std::string_view name :
         {"header_fields", "header_field_bytes", "parts", "mime_depth", "html_depth"}) {
      if ((bits_ & bit) != 0) reached.push_back(name);
      bit <<= 1U;
    }
    return reached;
  }

 private:
  unsigned bits_ = 0;
};

}  // namespace hamlet
