#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "classifier/text/bidi_overrides.hpp"

namespace hamlet {

/// Up to 2 KiB of text, normalized and split into terms: words, runs of punctuation, and single
/// characters of scripts written without spaces. Not thread-safe.
///
/// This is the hottest code, and the exit of a loop over a word's bytes is an unpredictable branch.
/// So flags are first computed for each byte, and then scanned eight bytes at a time.
class TextChunk {
 public:
  enum ByteFlag : std::int8_t {
    word = 1,
    punctuation = 2,
    symbol = 4,       ///< The first byte of a character that is a term by itself.
    symbol_tail = 8,  ///< The other bytes of such a character.
    digit = 16,
    lowercase = 32,
    needs_folding = 64,  ///< A non-ASCII uppercase letter.
  };

  /// This many bytes may be read past the end of any term.
  static constexpr std::size_t padding = 16;

  struct Term {
    std::string_view original;
    std::string_view lowered;  ///< With its ASCII letters in lower case.
    unsigned flags = 0;        ///< The bitwise OR over its bytes.
  };

  /// Consumes the next chunk of `text`, ending at whitespace if possible. `text` may be ill-formed.
  void load_next(std::string_view& text);

  /// Advances to the next term. Returns false if there is none.
  bool seek_term() {
    for (; offset_ < size_; offset_ += 8) {
      if (const std::uint64_t flags = load_eight_flags(offset_); flags != 0) {
        offset_ += std::countr_zero(flags) / 8;
        return true;
      }
    }
    return false;
  }

  Term take_term() {
    const std::size_t start = offset_;
    std::uint64_t term_flags = static_cast<std::uint8_t>(flags_[offset_++]);
    // The bit that continues this term: word, punctuation or symbol_tail.
    const int continuation_bit = std::countr_zero(term_flags + (term_flags & symbol));
    for (std::uint64_t stops = 0; stops == 0;) {
      const std::uint64_t flags = load_eight_flags(offset_);
      stops = ~flags >> continuation_bit & low_bits;
      term_flags |= flags & ((stops & -stops) - 1);
      offset_ += std::countr_zero(stops) / 8;
    }
    for (const unsigned shift : {32U, 16U, 8U}) term_flags |= term_flags >> shift;
    return {{&text_[start], offset_ - start},
            {&lowered_[start], offset_ - start},
            static_cast<std::uint8_t>(term_flags)};
  }

  /// Returns the text after the last term taken.
  std::string_view get_remainder() const { return {&text_[offset_], size_ - offset_}; }
  bool is_followed_by(std::string_view text) const {
    return std::memcmp(&text_[offset_], text.data(), text.size()) == 0;
  }
  void skip_bytes(std::size_t bytes) { offset_ += bytes; }

 private:
  static_assert(std::endian::native == std::endian::little);
  static constexpr std::uint64_t low_bits = 0x0101010101010101;

  std::uint64_t load_eight_flags(std::size_t offset) const {
    std::uint64_t flags = 0;
    std::memcpy(&flags, &flags_[offset], sizeof flags);
    return flags;
  }

  void set_non_ascii_flags();

  BidiOverrideResolver bidi_resolver_;
  std::string text_;
  std::string lowered_;
  std::string flags_;  ///< 0 for whitespace and padding.
  std::size_t size_ = 0;
  std::size_t offset_ = 0;
};

}  // namespace hamlet
