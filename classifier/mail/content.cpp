#include "classifier/mail/content.hpp"

#include <algorithm>
#include <ranges>
#include <string>
#include <vector>

#include "classifier/mail/annotations.hpp"
#include "classifier/mail/calendar.hpp"
#include "classifier/mail/encoded_words.hpp"
#include "classifier/mail/flowed.hpp"
#include "classifier/text/ascii.hpp"

namespace hamlet {
namespace {

bool contains_html(const Part& part) {
  return part.type == "text/html" || std::ranges::any_of(part.children, contains_html);
}

bool contains_text(const Part& part) {
  return part.type == "text/plain" || part.type == "text/html" ||
         std::ranges::any_of(part.children, contains_text);
}

class ContentWalker {
 public:
  ContentWalker(AlternativePreference preference, ContentVisitor& visitor, LimitsReached& limits)
      : preference_(preference), visitor_(visitor), limits_(limits) {}

  bool has_skipped_last() const { return has_skipped_last_; }

  /// Returns whether `part` has visible content, as do the private `visit_` functions that return
  /// bool.
  bool visit_part(const Part& part) {
    visitor_.on_part(part);
    for (const std::string_view line : part.malformed_lines) visitor_.on_text(line);
    if (part.type == "multipart/alternative") {
      visit_invitations(part);
      return visit_alternatives(part.children);
    }
    if (part.children.empty()) return visit_leaf(part);
    if (!part.type.starts_with("multipart/")) visit_subject(part.children.front());
    bool has_content = false;
    for (const Part& child : part.children) has_content = visit_part(child) || has_content;
    return has_content;
  }

 private:
  /// An invitation is sent as an alternative, but displayed above the text.
  void visit_invitations(const Part& alternatives) {
    for (const Part& part : alternatives.children) {
      if (part.get_effective_type() == "text/calendar") visit_part(part);
    }
  }

  bool visit_alternatives(const std::vector<Part>& alternatives) {
    std::vector<const Part*> order;  // In reverse order, those with text first.
    for (const bool is_text_pass : {true, false}) {
      for (const Part& part : std::views::reverse(alternatives)) {
        if (contains_text(part) == is_text_pass) order.push_back(&part);
      }
    }
    const auto html = std::ranges::find_if(alternatives, contains_html);
    if (preference_ == AlternativePreference::first_html && html != alternatives.end() &&
        &*html != order[0]) {
      has_skipped_last_ = true;
      std::erase(order, &*html);
      order.insert(order.begin(), &*html);
    }
    return std::ranges::any_of(order, [this](const Part* part) { return visit_part(*part); });
  }

  void visit_subject(const Part& attached) {
    visitor_.on_text(strip_subject_tags(
        decode_field(attached.get_field("subject"), attached.get_charset(), buffer_)));
  }

  bool visit_leaf(const Part& part) {
    const std::string_view type = part.get_effective_type();
    const bool is_text = type.starts_with("text/") || type == "message/delivery-status";
    if (!is_text || !visitor_.needs_text()) return true;
    std::string_view text = part.decode_text(buffer_);
    if (is_flowed_with_delsp(part)) text = buffer_ = join_flowed_lines(text);
    if (type == "text/calendar" && is_calendar(text)) {
      text = buffer_ = convert_calendar_to_html(text);
    } else if (type != "text/html") {
      visitor_.on_text(text);
      return !ascii::trim(text).empty();
    }
    const html::RenderedText rendered = html::render_text(text, limits_);
    visitor_.on_html(rendered);
    return !ascii::trim(rendered.text).empty() || !rendered.links.empty() ||
           !rendered.images.empty();
  }

  AlternativePreference preference_;
  bool has_skipped_last_ = false;
  ContentVisitor& visitor_;
  LimitsReached& limits_;
  std::string buffer_;
};

}  // namespace

bool visit_content(const Part& message, AlternativePreference preference, ContentVisitor& visitor,
                   LimitsReached& limits) {
  ContentWalker walker(preference, visitor, limits);
  walker.visit_part(message);
  return walker.has_skipped_last();
}

}  // namespace hamlet
