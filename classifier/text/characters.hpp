#pragma once

#include <array>
#include <atomic>
#include <cstdint>

/// The Unicode properties that normalization and tokenization use. Thread-safe.
namespace hamlet {

/// The role of a character in word segmentation.
enum class CharacterClass : std::uint8_t {
  unknown,
  space,
  invisible,
  symbol,
  letter,    ///< A letter, digit or mark of a script with spaces between words.
  unspaced,  ///< A letter of a script such as Chinese, Japanese or Thai, or an emoji.
};

struct alignas(4) CharacterProperties {
  CharacterClass character_class = CharacterClass::unknown;
  char confusable = 0;            ///< The ASCII letter that it resembles, or 0.
  bool is_styled : 1 = false;     ///< A stylistic variant of `confusable`: "ᴢ", "🆉".
  bool is_non_latin : 1 = false;  ///< A letter of a non-Latin script.
  bool is_right_to_left : 1 = false;
  bool changes_in_nfkc : 1 = false;  ///< By itself, or possibly next to another.
  bool changes_when_folded : 1 = false;
  bool is_mark : 1 = false;
  bool is_combining : 1 = false;  ///< A mark that normalization reorders.
  std::uint16_t : 9;
};

/// The first two planes, which contain every alphabet.
inline constexpr char32_t cached_code_point_count = 0x20000;

CharacterProperties query_icu_properties(char32_t c);

/// query_icu_properties() with a lock-free cache.
inline CharacterProperties get_properties(char32_t c) {
  static constinit std::array<std::atomic<CharacterProperties>, cached_code_point_count> cache{};
  if (c >= cache.size()) return query_icu_properties(c);
  CharacterProperties properties = cache[c].load(std::memory_order_relaxed);
  if (properties.character_class == CharacterClass::unknown) {
    properties = query_icu_properties(c);
    cache[c].store(properties, std::memory_order_relaxed);
  }
  return properties;
}

}  // namespace hamlet
