#include "classifier/tokens/words.hpp"

#include <array>
#include <string>

#include "classifier/text/ascii.hpp"
#include "classifier/text/characters.hpp"
#include "classifier/text/normalize.hpp"
#include "classifier/text/text_chunk.hpp"
#include "classifier/text/utf8.hpp"
#include "classifier/tokens/links.hpp"
#include "classifier/tokens/shape.hpp"

namespace hamlet {
namespace {

constexpr std::size_t max_word_bytes = 48;
constexpr std::size_t max_punctuation_bytes = 3;

/// Returns the length of the rest of a URL, where `text` starts with its "://". Only the host may
/// have non-ASCII letters, excluding a Chinese or Japanese sentence that directly follows ".com".
std::size_t get_link_length(std::string_view text) {
  std::string_view rest = text.substr(1);
  ascii::take_while(rest, [](char c) { return c == '/'; });
  bool follows_ascii_letter = false;
  while (!rest.empty() && rest.front() != '/' && rest.front() != '?') {
    std::string_view after = rest;
    const char32_t c = utf8::take_code_point(after);
    const CharacterClass character_class = get_properties(c).character_class;
    const bool is_letter = character_class == CharacterClass::letter ||
                           (character_class == CharacterClass::unspaced && !follows_ascii_letter);
    if (!is_letter && !ascii::is_graphic(rest.front())) break;
    follows_ascii_letter = c < 0x80 && c != '.';
    rest = after;
  }
  ascii::take_while(rest, ascii::is_graphic);
  return text.size() - rest.size();
}

class WordTokenizer {
 public:
  WordTokenizer(const Scope& scope, TokenSet& tokens)
      : scope_(scope),
        capitals_scope_(scope.make_subscope(tokens.make_term("in capitals"))),
        number_scope_(scope.make_subscope(tokens.make_term("number like"))),
        tokens_(tokens),
        previous_(tokens.make_term("(start)")) {}

  void add_text(std::string_view text) {
    while (!text.empty() && !tokens_.is_full()) {
      previous_text_ = std::string(previous_.text);
      previous_.text = previous_text_;
      chunk_.load_next(text);
      while (chunk_.seek_term() && !tokens_.is_full()) {
        const Term term = process_term(chunk_.take_term());
        tokens_.add_term_and_bigram(scope_, previous_, term);
        previous_ = term;
      }
    }
  }

 private:
  /// Adds the link, number shape and capitalization tokens of `found`, and returns its normalized
  /// term.
  Term process_term(const TextChunk::Term& found) {
    const std::size_t length = found.original.size();
    // Branch-free, since words and punctuation alternate unpredictably.
    const auto is_punctuation = static_cast<std::size_t>(found.flags == TextChunk::punctuation);
    const std::size_t kept_length = std::min(length, max_punctuation_bytes | (is_punctuation - 1));
    if (kept_length > max_word_bytes) return tokens_.make_term("(long)");
    if ((chunk_.is_followed_by(":/") || chunk_.is_followed_by(":\\")) &&
        (found.lowered == "http" || found.lowered == "https")) {
      return process_link(found.original);
    }
    std::string_view text = found.lowered.substr(0, kept_length);
    if ((found.flags & TextChunk::needs_folding) != 0) text = fold_word(text);
    if ((found.flags & TextChunk::digit) != 0) add_number(text);
    if ((found.flags & ~TextChunk::needs_folding) == TextChunk::word && length > 1) {
      tokens_.add_term(capitals_scope_, found.original);
    }
    return tokens_.make_padded_term(text);
  }

  Term process_link(std::string_view scheme) {
    const std::size_t length = get_link_length(chunk_.get_remainder());
    chunk_.skip_bytes(length);
    add_link({scheme.data(), scheme.size() + length}, tokens_);
    return tokens_.make_term("(link)");
  }

  /// Alternates between two buffers, since previous_ may point into the other one.
  std::string_view fold_word(std::string_view word) {
    std::string& folded = folded_[++fold_count_ % folded_.size()];
    fold_case(word, folded);
    const std::size_t length = folded.size();
    return {folded.append(TextChunk::padding, ' ').data(), length};
  }

  void add_number(std::string_view word) {
    const WordShape shape(word);
    const Term term = tokens_.make_term(shape.get_text());
    tokens_.add_term(number_scope_, term);
    tokens_.add_bigram(number_scope_, previous_, term);
  }

  const Scope scope_;
  const Scope capitals_scope_;
  const Scope number_scope_;
  TokenSet& tokens_;
  TextChunk chunk_;
  std::array<std::string, 2> folded_;
  std::size_t fold_count_ = 0;
  Term previous_;
  std::string previous_text_;  ///< Backs previous_ across chunks.
};

}  // namespace

void add_words(std::string_view text, const Scope& scope, TokenSet& tokens) {
  if (!text.empty()) WordTokenizer(scope, tokens).add_text(text);
}

}  // namespace hamlet
