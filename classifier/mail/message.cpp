#include "classifier/mail/message.hpp"

#include <algorithm>

#include "classifier/mail/canonical.hpp"
#include "classifier/mail/encoded_words.hpp"
#include "classifier/mail/flowed.hpp"
#include "classifier/mail/identity.hpp"

namespace hamlet {
namespace {

bool needs_trailing_spaces(const Part& part) {
  if (!part.children.empty()) return std::ranges::any_of(part.children, needs_trailing_spaces);
  return is_flowed_with_delsp(part) || part.get_effective_type() == "text/calendar";
}

}  // namespace

ParsedMessage parse_message(std::string_view bytes, std::string& buffer, LimitsReached& limits) {
  const std::string_view text = canonicalize_message(bytes, buffer);
  ParsedMessage message{{}, parse_mime(text, limits)};
  message.id = compute_digest(text, message.root);
  if (needs_trailing_spaces(message.root)) {
    message.root = {};  // Frees the decoded copies before new ones are allocated.
    message.root = parse_mime(canonicalize_message(bytes, buffer, TrailingSpace::kept), limits);
  }
  message.charset = message.root.get_first_leaf().get_charset();
  std::string field_buffer;
  message.subject = decode_field(message.root.get_field("subject"), message.charset, field_buffer);
  message.from = decode_field(message.root.get_field("from"), message.charset, field_buffer);
  return message;
}

}  // namespace hamlet
