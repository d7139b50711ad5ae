#pragma once

#include <cstdint>
#include <string_view>

#include "classifier/html/renderer.hpp"
#include "classifier/limits.hpp"
#include "classifier/mail/mime.hpp"

namespace hamlet {

/// Receives the visible content of a message, in display order.
class ContentVisitor {
 public:
  virtual ~ContentVisitor() = default;

  /// Called for every part, before its content.
  virtual void on_part(const Part& part) = 0;
  virtual void on_text(std::string_view text) = 0;
  virtual void on_html(const html::RenderedText& rendered) = 0;

  /// If false, no further text is decoded.
  virtual bool needs_text() const = 0;
};

/// Which part of a multipart/alternative a mail client displays.
enum class AlternativePreference : std::uint8_t { first_html, last };

/// Passes the visible content of `message` to `visitor`. Alternatives other than the preferred one
/// are visited only if it is empty, because spammers fill them with ham-like words. Returns whether
/// another `preference` may give different content. Thread-safe if `visitor` and `limits` are not
/// shared.
bool visit_content(const Part& message, AlternativePreference preference, ContentVisitor& visitor,
                   LimitsReached& limits);

}  // namespace hamlet
