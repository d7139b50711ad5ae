#include "classifier/text/normalize.hpp"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>

#include "classifier/text/ascii.hpp"
#include "classifier/text/characters.hpp"
#include "classifier/text/confusables.hpp"
#include "classifier/text/decorative_marks.hpp"
#include "classifier/text/utf8.hpp"

namespace hamlet {
namespace {

/// No script needs more on one letter, and ICU reorders them in quadratic time.
constexpr int max_consecutive_marks = 8;

icu::StringPiece to_string_piece(std::string_view text) {
  return {text.data(), static_cast<std::int32_t>(text.size())};
}

void apply_nfkc(std::string& text) {
  UErrorCode status = U_ZERO_ERROR;
  std::string composed;
  icu::StringByteSink sink(&composed, static_cast<std::int32_t>(text.size()));
  icu::Normalizer2::getNFKCInstance(status)->normalizeUTF8(0, to_string_piece(text), sink, nullptr,
                                                           status);
  text = std::move(composed);
}

/// Consumes a flag emoji: exactly two regional indicators, which are then not letters.
bool take_flag_emoji(std::string_view& text) {
  constexpr std::string_view indicator = "\xF0\x9F\x87";
  const auto has_indicator_at = [&](std::size_t offset) {
    return text.size() >= offset + 4 && text.substr(offset).starts_with(indicator);
  };
  if (!has_indicator_at(0) || !has_indicator_at(4) || has_indicator_at(8)) return false;
  text.remove_prefix(8);
  return true;
}

char32_t get_unstyled_form(char32_t c, CharacterProperties properties) {
  if (properties.is_styled) return static_cast<unsigned char>(properties.confusable);
  return properties.character_class == CharacterClass::space ? U' ' : c;
}

}  // namespace

void normalize_text(std::string_view text, std::string& out) {
  out.clear();
  bool needs_nfkc = false;
  bool has_confusables = false;
  bool has_marks = false;
  int consecutive_marks = 0;
  const char* copy_start = text.data();
  for (const char* previous_end = nullptr; ascii::skip_ascii(text); previous_end = text.data()) {
    const char* const start = text.data();
    const bool follows_letter = start == copy_start && !out.empty() && out.back() != ' ';
    if (!follows_letter && take_flag_emoji(text)) continue;
    const char32_t c = utf8::take_code_point(text);
    const CharacterProperties properties = get_properties(c);
    const bool is_invisible = properties.character_class == CharacterClass::invisible;
    needs_nfkc = needs_nfkc || properties.changes_in_nfkc;
    has_confusables = has_confusables || properties.confusable != 0;
    has_marks = has_marks || (properties.is_mark && !is_invisible);
    if (start != previous_end || (!properties.is_combining && !is_invisible)) consecutive_marks = 0;
    const bool is_dropped =
        is_invisible || (properties.is_combining && ++consecutive_marks > max_consecutive_marks);
    const char32_t unstyled = get_unstyled_form(c, properties);
    if (!is_dropped && unstyled == c && c != utf8::replacement) continue;
    out.append(copy_start, start - copy_start);
    if (!is_dropped) utf8::append_code_point(unstyled, out);
    copy_start = text.data();
  }
  out.append(copy_start, text.data() - copy_start);
  // Confusables first, because NFKC maps "ϲ", which resembles "c", to a sigma, which does not.
  if (has_confusables) replace_confusables(out);
  if (needs_nfkc) apply_nfkc(out);
  if (has_marks) remove_decorative_marks(out);
}

void fold_case(std::string_view text, std::string& out) {
  out.clear();
  UErrorCode status = U_ZERO_ERROR;
  icu::StringByteSink sink(&out);
  icu::CaseMap::utf8Fold(0, to_string_piece(text), sink, nullptr, status);
}

}  // namespace hamlet
