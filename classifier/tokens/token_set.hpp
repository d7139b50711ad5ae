#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "classifier/tokens/token.hpp"

namespace hamlet {

/// A text and its hash. Tokens are computed from hashes, without building strings.
struct Term {
  std::string_view text;
  std::uint64_t hash = 0;
};

/// Combines two hashes. Both are already uniform, so it only has to be order-dependent.
constexpr std::uint64_t combine_hashes(std::uint64_t a, std::uint64_t b) {
  return std::rotl(a * 0x9E3779B97F4A7C15U, 29) + b;
}

/// The namespace of a term. The same word in two scopes yields two tokens.
struct Scope {
  Section section = Section::body;
  /// The token name's prefix, as in "subject:free", and empty for body words. A scope that is not a
  /// header field has a space in its name, so that no field can collide with it.
  Term name;
  std::string_view qualifier{};

  /// Derives "subject in capitals" from "subject".
  Scope make_subscope(const Term& suffix) const {
    return {section, {name.text, combine_hashes(name.hash, suffix.hash)}, suffix.text};
  }
};

/// Collects the distinct tokens of one message in insertion order. Not thread-safe.
class TokenSet {
 public:
  static constexpr std::size_t capacity = 4096;

  /// If `names` is not null, the readable name of each token is appended to it.
  TokenSet(std::uint64_t seed, std::vector<std::string>* names) : seed_(seed), names_(names) {}

  Term make_term(std::string_view text) const {
    return {text, XXH3_64bits_withSeed(text.data(), text.size(), seed_)};
  }
  /// Like make_term(), but requires 16 readable bytes at text.data(). A shorter text is
  /// zero-padded, which avoids the hash function's branches on length. The two functions give
  /// different hashes, so a text must always use the same one within a scope.
  Term make_padded_term(std::string_view text) const {
    std::array<std::uint64_t, 2> block{};
    if (text.size() >= sizeof block) return make_term(text);
    std::memcpy(block.data(), text.data(), sizeof block);
    const std::uint64_t byte_mask = (std::uint64_t{1} << text.size() % 8 * 8) - 1;
    const std::uint64_t second_word_mask = -(text.size() / 8);
    block = {block[0] & (byte_mask | second_word_mask), block[1] & byte_mask & second_word_mask};
    return {text, XXH3_64bits_withSeed(block.data(), sizeof block, seed_)};
  }

  Scope make_scope(Section section, std::string_view name) const {
    return {section, make_term(name)};
  }

  void add_term(const Scope& scope, std::string_view text) { add_term(scope, make_term(text)); }

  void add_term(const Scope& scope, const Term& term) {
    insert_token(scope, term.hash);
    if (names_) add_name_if_new(scope, term.text, {});
  }

  void add_bigram(const Scope& scope, const Term& first, const Term& second) {
    insert_token(scope, combine_hashes(first.hash, second.hash));
    if (names_) add_name_if_new(scope, first.text, second.text);
  }

  /// add_term() and add_bigram() in one call: the fast path for body text.
  void add_term_and_bigram(const Scope& scope, const Term& previous, const Term& term) {
    const std::size_t end = end_;
    if (names_ || end + 2 >= limit_) {
      add_term(scope, term);
      add_bigram(scope, previous, term);
      return;
    }
    tokens_[end] = compute_token(scope, term.hash);
    tokens_[end + 1] = compute_token(scope, combine_hashes(previous.hash, term.hash));
    end_ = end + 2;
  }

  /// Accepts at most `count` more tokens until the next call.
  void set_quota(std::size_t count) { limit_ = std::min(size() + count, capacity); }
  bool is_full() const { return end_ == limit_; }

  /// Removes all but the first `count` tokens and their names, and resets the quota.
  void truncate(std::size_t count);

  std::size_t size();
  std::vector<Token> get_tokens() { return {tokens_.data(), tokens_.data() + size()}; }

  /// Returns the index of the token that add_term() makes of `text`, if it is in the set.
  std::optional<std::size_t> find_index(const Scope& scope, std::string_view text) {
    const auto added = std::span(tokens_).first(size());
    const auto found = std::ranges::find(added, compute_token(scope, make_term(text).hash));
    return found == added.end() ? std::nullopt : std::optional<std::size_t>(found - added.begin());
  }

 private:
  static Token compute_token(const Scope& scope, std::uint64_t hash) {
    return make_token(combine_hashes(scope.name.hash, hash), scope.section);
  }

  /// Duplicates are removed in batches, which is much faster than a lookup per insertion.
  void insert_token(const Scope& scope, std::uint64_t hash) {
    if (is_full()) return;
    tokens_[end_++] = compute_token(scope, hash);
    if (is_full()) deduplicate_tokens();
  }

  void deduplicate_tokens();
  void add_name_if_new(const Scope& scope, std::string_view first, std::string_view second);

  std::uint64_t seed_;
  std::vector<std::string>* names_;
  std::size_t unique_end_ = 0;  ///< The deduplicated prefix of tokens_.
  std::size_t end_ = 0;         ///< The used prefix of tokens_.
  std::size_t limit_ = capacity;
  std::array<Token, capacity> tokens_;
  std::array<Token, 2 * capacity> slots_{};  ///< An open-addressing set of tokens_.
};

}  // namespace hamlet
