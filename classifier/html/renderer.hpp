#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "classifier/limits.hpp"

/// Extracts the visible text and URLs from HTML. Thread-safe.
namespace hamlet::html {

/// The limit on `links`, and on `images`, per document.
inline constexpr std::size_t max_links = 200;

/// The visible content of an HTML or SVG part. Only content that every client hides is omitted.
struct RenderedText {
  /// Text with a right-to-left override is enclosed in U+202E and U+202C.
  std::string text;
  /// URLs, with character references decoded.
  std::vector<std::string> links;
  std::vector<std::string> images;
};

/// Accepts any `html`, in linear time. If it exceeds the depth or work limit, returns all its text
/// regardless of styles and adds Limit::html_depth to `limits`.
RenderedText render_text(std::string_view html, LimitsReached& limits);

}  // namespace hamlet::html
