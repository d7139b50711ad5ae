#pragma once

#include <string_view>

#include "classifier/tokens/token_set.hpp"

namespace hamlet {

/// Adds the unigrams and bigrams of `text`, which is possibly ill-formed UTF-8 in any language. A
/// term is a case-folded word, a run of punctuation, or one character of a script written without
/// spaces. Uppercase words, number shapes and links yield additional tokens. Stops when `tokens` is
/// full. Thread-safe for distinct TokenSets.
void add_words(std::string_view text, const Scope& scope, TokenSet& tokens);

}  // namespace hamlet
