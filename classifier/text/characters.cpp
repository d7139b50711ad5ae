#include "classifier/text/characters.hpp"

#include <algorithm>
#include <string_view>

#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/unorm2.h>
#include <unicode/uscript.h>
#include <unicode/uspoof.h>

#include "classifier/text/ascii.hpp"

namespace hamlet {
namespace {

bool has_property(UChar32 c, UProperty property) { return u_hasBinaryProperty(c, property) != 0; }

/// Uses the Line_Break property to detect scripts written without spaces. Korean has spaces, but
/// attaches particles to its words, so it is also tokenized by syllable.
bool is_unspaced(UChar32 c) {
  const auto line_break = u_getIntPropertyValue(c, UCHAR_LINE_BREAK);
  return line_break == U_LB_IDEOGRAPHIC || line_break == U_LB_CONDITIONAL_JAPANESE_STARTER ||
         line_break == U_LB_NONSTARTER || line_break == U_LB_COMPLEX_CONTEXT ||
         line_break == U_LB_H2 || line_break == U_LB_H3;
}

CharacterClass get_character_class(UChar32 c) {
  constexpr UChar32 braille_blank = 0x2800;
  const auto category = U_MASK(u_charType(c));
  if (has_property(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT)) return CharacterClass::invisible;
  if (has_property(c, UCHAR_WHITE_SPACE) || category == U_GC_CC_MASK || c == braille_blank) {
    return CharacterClass::space;
  }
  if ((category & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) != 0) {
    return is_unspaced(c) ? CharacterClass::unspaced : CharacterClass::letter;
  }
  return has_property(c, UCHAR_EXTENDED_PICTOGRAPHIC) ? CharacterClass::unspaced
                                                      : CharacterClass::symbol;
}

bool is_mark_category(UChar32 c) { return (U_MASK(u_charType(c)) & U_GC_M_MASK) != 0; }

/// Returns the ASCII letter of a styled letter that NFKC does not map, or 0. Only the Unicode name
/// identifies it.
char parse_letter_from_name(UChar32 c) {
  UErrorCode status = U_ZERO_ERROR;
  std::array<char, 64> buffer{};
  const std::size_t length =
      u_charName(c, U_UNICODE_CHAR_NAME, buffer.data(), buffer.size(), &status);
  if (length == 0 || length > buffer.size()) return 0;
  const std::string_view style(buffer.data(), length - 1);
  const char letter = buffer[length - 1];
  if (ascii::is_one_of(style, {"latin letter small capital ", "modifier letter small capital ",
                               "parenthesized latin small letter "})) {
    return ascii::to_lower(letter);
  }
  const bool is_capital = ascii::is_one_of(
      style, {"negative circled latin capital letter ", "negative squared latin capital letter ",
              "parenthesized latin capital letter ", "regional indicator symbol letter "});
  return is_capital ? letter : '\0';
}

/// Returns the UTS 39 skeleton of `c` if it is an ASCII letter, or 0. UTS 39 maps every vertical
/// stroke to "l".
char get_ascii_skeleton(UChar32 c) {
  UErrorCode status = U_ZERO_ERROR;
  static const USpoofChecker* const checker = uspoof_open(&status);
  const icu::UnicodeString text(c);
  std::array<char16_t, 64> skeleton{};
  const std::size_t length = uspoof_getSkeleton(checker, 0, text.getBuffer(), text.length(),
                                                skeleton.data(), skeleton.size(), &status);
  const std::u16string_view units(skeleton.data(), std::min(length, skeleton.size()));
  if (units.empty() || units[0] >= 0x80 ||
      !std::ranges::all_of(units.substr(1), is_mark_category)) {
    return 0;
  }
  const auto confusable = static_cast<char>(units[0]);
  if (confusable == 'l' && u_isupper(c) != 0) return 'I';
  return ascii::is_letter(confusable) ? confusable : '\0';
}

void set_confusable(UChar32 c, CharacterProperties& properties) {
  constexpr UChar32 first_phonetic = 0x250;  // Lower code points are ordinary letters: "ı".
  properties.confusable = parse_letter_from_name(c);
  properties.is_styled = properties.confusable != 0;
  if (properties.is_styled || properties.character_class != CharacterClass::letter ||
      u_isalpha(c) == 0)
    return;
  const auto script = u_getIntPropertyValue(c, UCHAR_SCRIPT);
  properties.is_non_latin = script != USCRIPT_LATIN && script != USCRIPT_COMMON;
  if (properties.is_non_latin) {
    // Styled-text generators use "ғ" for a small capital F.
    properties.confusable = c == UChar32{U'ғ'} ? 'f' : get_ascii_skeleton(c);
    // Letters that resemble small capitals, such as "к" and "т", use their uppercase skeleton.
    if (properties.confusable == 0) {
      properties.confusable = ascii::to_lower(get_ascii_skeleton(u_toupper(c)));
    }
  } else if (script == USCRIPT_LATIN && c >= first_phonetic &&
             u_getIntPropertyValue(c, UCHAR_DECOMPOSITION_TYPE) == U_DT_NONE) {
    properties.confusable = get_ascii_skeleton(c);
    properties.is_styled = properties.confusable != 0;
  }
}

}  // namespace

CharacterProperties query_icu_properties(char32_t c) {
  const auto code = static_cast<UChar32>(c);
  const UCharDirection direction = u_charDirection(code);
  CharacterProperties properties{
      .character_class = get_character_class(code),
      .is_right_to_left = direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC,
      .changes_in_nfkc = u_getIntPropertyValue(code, UCHAR_NFKC_QUICK_CHECK) != UNORM_YES ||
                         u_getCombiningClass(code) != 0,
      .changes_when_folded = has_property(code, UCHAR_CHANGES_WHEN_CASEFOLDED),
      .is_mark = is_mark_category(code),
      .is_combining = u_getIntPropertyValue(code, UCHAR_LEAD_CANONICAL_COMBINING_CLASS) != 0};
  if (c < cached_code_point_count) set_confusable(code, properties);
  return properties;
}

}  // namespace hamlet
