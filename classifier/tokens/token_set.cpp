#include "classifier/tokens/token_set.hpp"

#include <span>

#include "classifier/text/format.hpp"
#include "classifier/text/utf8.hpp"

namespace hamlet {
namespace {

/// Appends `text`, escaping control characters and ill-formed bytes as \xNN.
void append_printable(std::string_view text, std::string& out) {
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t c = utf8::take_code_point(text);
    const std::string_view bytes(before.begin(), text.begin());
    if (c >= 0xA0 ? c != utf8::replacement || bytes == "\uFFFD" : c >= ' ' && c < 0x7F) {
      out += bytes;
    } else {
      for (const char byte : bytes) {
        append_text(out, "\\x{:02X}", static_cast<unsigned char>(byte));
      }
    }
  }
}

}  // namespace

std::size_t TokenSet::size() {
  deduplicate_tokens();
  return unique_end_;
}

void TokenSet::truncate(std::size_t count) {
  end_ = std::min(count, size());
  if (names_) names_->resize(end_);
  limit_ = capacity;
  // The next deduplicate_tokens() inserts the remaining tokens into slots_ again.
  slots_.fill(0);
  unique_end_ = 0;
}

void TokenSet::deduplicate_tokens() {
  std::size_t unique_count = unique_end_;
  for (const Token token : std::span(tokens_).first(end_).subspan(unique_end_)) {
    // Does not branch on whether the token is new, which is unpredictable.
    std::size_t slot = (token >> 32U) % slots_.size();
    while (std::min(slots_[slot], slots_[slot] ^ token) != 0) slot = (slot + 1) % slots_.size();
    tokens_[unique_count] = token;
    unique_count += static_cast<std::size_t>(slots_[slot] == 0);
    slots_[slot] = token;
  }
  unique_end_ = end_ = unique_count;
}

void TokenSet::add_name_if_new(const Scope& scope, std::string_view first,
                               std::string_view second) {
  if (names_->size() == size()) return;
  std::string name(scope.name.text);
  if (!name.empty() && !scope.qualifier.empty()) name += ' ';
  name += scope.qualifier;
  if (!name.empty()) name += ':';
  append_printable(first, name);
  if (!second.empty()) name += ' ';
  append_printable(second, name);
  names_->push_back(std::move(name));
}

}  // namespace hamlet
