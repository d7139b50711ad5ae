#pragma once

#include <string>
#include <string_view>

#include "classifier/html/style_sheet.hpp"

namespace hamlet::html {

/// Computes an element's style from, in ascending precedence: user agent defaults, presentational
/// attributes, style sheets, the `style` attribute and !important declarations. Not thread-safe.
/// https://www.w3.org/TR/css-cascade-4/
class Cascade {
 public:
  Cascade(const Tree& tree, WorkQuota& quota)
      : sheet_(tree, quota), quirks_(tree.quirks), quota_(quota) {}

  /// Also appends the element's CSS generated content to `content`.
  Style compute_style(const Node& element, const Style& parent, std::string& content);

 private:
  const Declarations& parse_style_attribute(std::string_view attribute);

  StyleSheet sheet_;
  Tribool quirks_;
  WorkQuota& quota_;
  /// Mail repeats a few `style` attributes many times in a document.
  boost::unordered_flat_map<std::string_view, Declarations, std::hash<std::string_view>>
      attribute_cache_;
};

}  // namespace hamlet::html
