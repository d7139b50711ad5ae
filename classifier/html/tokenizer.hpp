#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "classifier/html/name_hash.hpp"

namespace hamlet::html {

/// Per tag. Further attributes are skipped.
inline constexpr std::size_t max_attributes = 256;

struct Attribute {
  NameHash name = 0;
  std::string_view value;

  bool operator==(const Attribute&) const = default;
};

/// Returns the value of the first attribute called `name`.
inline std::optional<std::string_view> find_attribute(std::span<const Attribute> attributes,
                                                      NameHash name) {
  for (const Attribute& attribute : attributes) {
    if (attribute.name == name) return attribute.value;
  }
  return std::nullopt;
}

struct Tag {
  NameHash name = 0;  ///< 0 for a comment or a declaration.
  bool is_end = false;
  bool is_self_closing = false;
  std::vector<Attribute> attributes;  ///< Character references are not decoded.
  std::string_view comment;           ///< The text after "<", such as "!DOCTYPE html".
};

/// Splits HTML into text and tags like a browser's tokenizer, in linear time. Not thread-safe.
///
/// In a browser, an unterminated comment or <title> consumes the rest of the input. Until
/// disable_recovery() is called, the first one consumes nothing, since an empty document is never
/// intended.
class Tokenizer {
 public:
  explicit Tokenizer(std::string_view html) : rest_(html) {}

  bool is_at_end() const { return rest_.empty(); }
  void disable_recovery() { may_recover_ = false; }

  /// Consumes the possibly empty text before the next tag. With `allow_cdata`, as in SVG, a CDATA
  /// section is text.
  std::string_view take_text(bool allow_cdata);

  /// The result has `name` 0 if no tag starts here, and is valid until the next call.
  const Tag& take_tag(bool allow_cdata);

  /// Consumes the content of the raw text element that was just opened, such as <style>.
  std::string_view take_raw_content(std::string_view lower_case_name);

 private:
  std::string_view take_bytes(std::size_t length);
  std::string_view take_comment();
  void take_attributes();
  std::string_view take_attribute_value();

  std::string_view rest_;
  Tag tag_;
  bool may_recover_ = true;
};

}  // namespace hamlet::html
