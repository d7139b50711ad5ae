#include "classifier/text/decorative_marks.hpp"

#include <string_view>

#include <unicode/normalizer2.h>

#include "classifier/text/characters.hpp"
#include "classifier/text/utf8.hpp"

namespace hamlet {
namespace {

/// The Czech word "říší" has four.
constexpr std::size_t max_consecutive_accents = 4;

/// Includes their digits and punctuation, and the Vietnamese and polytonic Greek letters.
bool is_latin_greek_or_cyrillic(char32_t c) { return c < 0x530 || (c >= 0x1E00 && c < 0x2000); }

char32_t strip_accents(char32_t c) {
  if (c < 0x80 || !is_latin_greek_or_cyrillic(c)) return c;
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString decomposition;
  icu::Normalizer2::getNFDInstance(status)->getDecomposition(static_cast<UChar32>(c),
                                                             decomposition);
  return decomposition.length() > 0 && decomposition[0] < 0x80
             ? static_cast<char32_t>(int{decomposition[0]})
             : c;
}

}  // namespace

void remove_decorative_marks(std::string& text) {
  std::string result;
  std::u32string word;  // Includes the character that ends it.
  char32_t base = U' ';
  for (std::string_view rest = text; !rest.empty(); word.clear()) {
    bool is_decorated = false;
    std::size_t consecutive_accents = 0;
    while (!rest.empty()) {
      const char32_t c = utf8::take_code_point(rest);
      const CharacterProperties properties = get_properties(c);
      if (!properties.is_mark) {
        base = c;
      } else if (is_latin_greek_or_cyrillic(base)) {
        is_decorated = is_decorated || !word.empty();
        continue;
      }
      word += c;
      if (properties.character_class != CharacterClass::letter) break;
      consecutive_accents = strip_accents(c) == c ? 0 : consecutive_accents + 1;
      is_decorated = is_decorated || consecutive_accents > max_consecutive_accents;
    }
    for (const char32_t c : word)
      utf8::append_code_point(is_decorated ? strip_accents(c) : c, result);
  }
  text = std::move(result);
}

}  // namespace hamlet
