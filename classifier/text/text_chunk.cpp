#include "classifier/text/text_chunk.hpp"

#include <algorithm>

#include "classifier/text/ascii.hpp"
#include "classifier/text/characters.hpp"
#include "classifier/text/normalize.hpp"
#include "classifier/text/utf8.hpp"

namespace hamlet {
namespace {

/// Small, so that text beyond the token limit is not normalized.
constexpr std::size_t max_chunk_bytes = 2048;

std::size_t get_chunk_length(std::string_view text) {
  if (text.size() <= max_chunk_bytes) return text.size();
  for (std::size_t length = max_chunk_bytes; length > 0; --length) {
    if (ascii::is_space(text[length])) return length;
  }
  std::size_t length = max_chunk_bytes;
  while (length > max_chunk_bytes - 3 && utf8::is_continuation(text[length])) --length;
  return length;
}

/// A 16-byte SIMD vector.
using ByteVector = signed char __attribute__((vector_size(TextChunk::padding)));

ByteVector compute_ascii_flags(ByteVector bytes) {
  const auto is_in_range = [&](signed char first, signed char last) {
    return (bytes >= first) & (bytes <= last);
  };
  const ByteVector lowercase_mask = is_in_range('a', 'z');
  const ByteVector digit_mask = is_in_range('0', '9');
  const ByteVector word_mask = is_in_range('A', 'Z') | lowercase_mask | digit_mask;
  const auto select_flag = [](ByteVector mask, signed char flag) { return mask & flag; };
  return select_flag(word_mask, TextChunk::word) |
         select_flag(lowercase_mask, TextChunk::lowercase) |
         select_flag(digit_mask, TextChunk::digit) |
         select_flag(is_in_range('!', '~') & ~word_mask, TextChunk::punctuation);
}

}  // namespace

void TextChunk::load_next(std::string_view& text) {
  const std::size_t length = get_chunk_length(text);
  const std::string_view chunk = bidi_resolver_.resolve_chunk(text.substr(0, length));
  text.remove_prefix(length);
  const bool is_ascii = ascii::is_ascii(chunk);
  if (is_ascii) {
    text_ = chunk;
  } else {
    normalize_text(chunk, text_);
  }
  offset_ = 0;
  size_ = text_.size();
  text_.append(padding, ' ');
  lowered_ = text_;
  ascii::convert_to_lower(lowered_);
  flags_.assign(text_.size(), 0);
  for (std::size_t offset = 0; offset < size_; offset += sizeof(ByteVector)) {
    ByteVector vector;
    std::memcpy(&vector, &text_[offset], sizeof vector);
    vector = compute_ascii_flags(vector);
    std::memcpy(&flags_[offset], &vector, sizeof vector);
  }
  if (!is_ascii) set_non_ascii_flags();
}

void TextChunk::set_non_ascii_flags() {
  char* const flags = flags_.data();
  const char* const first = text_.data();
  for (std::string_view rest = text_; ascii::skip_ascii(rest);) {
    char* const start = flags + (rest.data() - first);
    const CharacterProperties properties = get_properties(utf8::take_code_point(rest));
    const int letter = word | (properties.changes_when_folded ? needs_folding : lowercase);
    const bool is_letter = properties.character_class == CharacterClass::letter;
    *start = static_cast<char>(is_letter ? letter : symbol);
    for (int i = 1; i < U8_MAX_LENGTH && start + i < flags + (rest.data() - first); ++i) {
      start[i] = static_cast<char>(is_letter ? letter : symbol_tail);
    }
  }
}

}  // namespace hamlet
