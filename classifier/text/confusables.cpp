#include "classifier/text/confusables.hpp"

#include <string_view>
#include <vector>

#include "classifier/text/ascii.hpp"
#include "classifier/text/characters.hpp"
#include "classifier/text/utf8.hpp"

namespace hamlet {
namespace {

struct ScriptedWord {
  std::string_view text;
  bool has_latin = false;
  bool has_confusable = false;
  bool has_native = false;  ///< Has a non-Latin letter that is not a confusable.
};

/// Consumes the leading letters of `text` and the character after them.
ScriptedWord take_scripted_word(std::string_view& text) {
  ScriptedWord word;
  const std::string_view input = text;
  CharacterProperties last;
  while (!text.empty()) {
    const char32_t c = utf8::take_code_point(text);
    const CharacterProperties properties = get_properties(c);
    if (properties.character_class != CharacterClass::letter) break;
    if (properties.is_mark) continue;
    last = properties;
    if (properties.is_non_latin) {
      // Hebrew and Arabic attach particles to a Latin word, but never insert them into one.
      const bool is_confusable =
          properties.confusable != 0 && (word.has_latin || !properties.is_right_to_left);
      (is_confusable ? word.has_confusable : word.has_native) = true;
    } else if (c > '9') {
      word.has_latin = true;
    }
  }
  word.has_native = word.has_native || last.is_right_to_left;
  word.text = {input.begin(), text.begin()};
  return word;
}

void append_as_latin(std::string_view word, std::string& out) {
  while (!word.empty()) {
    const char32_t c = utf8::take_code_point(word);
    const char confusable = get_properties(c).confusable;
    utf8::append_code_point(confusable != 0 && get_properties(c).is_non_latin ? confusable : c,
                            out);
  }
}

}  // namespace

void replace_confusables(std::string& text) {
  std::vector<ScriptedWord> candidates;
  bool has_latin = false;
  bool has_native = false;
  for (std::string_view rest = text; !rest.empty();) {
    const ScriptedWord word = take_scripted_word(rest);
    has_latin = has_latin || word.has_latin;
    has_native = has_native || (word.has_native && !word.has_latin);
    if (word.has_confusable && !word.has_native) candidates.push_back(word);
    if (word.text.ends_with(':') && rest.starts_with("//")) {
      rest.remove_prefix(2);
      ascii::take_before(rest, [](char c) { return c == '/' || ascii::is_space(c); });
    }
  }

  std::string replaced;
  const char* copy_start = text.data();
  for (const ScriptedWord& word : candidates) {
    if (!word.has_latin && (has_native || !has_latin)) continue;
    replaced.append(copy_start, word.text.data() - copy_start);
    append_as_latin(word.text, replaced);
    copy_start = word.text.data() + word.text.size();
  }
  if (!replaced.empty()) text = replaced.append(text, copy_start - text.data());
}

}  // namespace hamlet
