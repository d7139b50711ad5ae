#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "classifier/huge_pages.hpp"
#include "classifier/model/frequencies.hpp"
#include "classifier/tokens/token.hpp"

namespace hamlet {

struct TokenCount {
  Token token = 0;
  ClassCounts counts;

  bool operator==(const TokenCount&) const = default;
};

/// A hash table from tokens to counts, for tokens that share their top bits.
///
/// Tokens are hashes already, so a token's home is its value scaled to the table's size, and
/// collisions are kept in order (Amble and Knuth's ordered hashing). The whole table is therefore
/// sorted: a miss stops early, and saving and loading are sequential. Unlike a general map it can
/// be prefetched, and it takes 20 to 30 bytes a token at any size.
class TokenTable {
 public:
  static constexpr unsigned shared_prefix_bits = 4;

  TokenTable() : slots_(stride, vacant) {}

  /// Returns where the search for `token` starts, and prefetches it. Valid until the next
  /// change.
  const TokenCount* prefetch(Token token) const {
    const TokenCount* start = &slots_[get_home_index(token)];
    __builtin_prefetch(start);
    __builtin_prefetch(start + stride - 1);
    return start;
  }

  static ClassCounts find(const TokenCount* start, Token token) {
    const TokenCount* slot = search(start, token);
    return std::bit_cast<ClassCounts>(std::bit_cast<std::uint64_t>(slot->counts) *
                                      static_cast<std::uint64_t>(slot->token == token));
  }

  ClassCounts find(Token token) const { return find(&slots_[get_home_index(token)], token); }

  /// Adds the token, with zero counts, if it is new. The caller must leave a count above zero.
  ClassCounts& operator[](Token token) {
    const std::size_t at = find_index(token);
    return slots_[at].token == token ? slots_[at].counts : insert(token, at);
  }

  void erase(Token token);
  void reserve(std::size_t tokens);

  bool has_capacity_for(std::size_t more) const { return 5 * (size_ + more) <= 4 * homes_; }
  TokenTable make_grown_copy() const;
  std::size_t size() const { return size_; }

  /// In ascending order, with vacant slots, whose counts are zero, in between.
  std::span<const TokenCount> get_slots() const { return slots_; }

 private:
  /// A search takes this many slots at a time, since a branch on each would be mispredicted.
  static constexpr std::size_t stride = 4;

  /// Sorts after every token, so it ends each search. The last `stride` slots are always vacant.
  static constexpr TokenCount vacant{~Token{0}, {}};

  std::size_t get_home_index(Token token) const {
    return (((token << shared_prefix_bits) >> 32U) * homes_) >> 32U;
  }

  /// Returns the slot that has `token`, or where it belongs.
  static const TokenCount* search(const TokenCount* slot, Token token) {
    while (slot[stride - 1].token < token) slot += stride;
    std::size_t before = 0;
    for (std::size_t i = 0; i < stride - 1; ++i) {
      before += static_cast<std::size_t>(slot[i].token < token);
    }
    return slot + before;
  }

  std::size_t find_index(Token token) const {
    return search(&slots_[get_home_index(token)], token) - slots_.data();
  }

  ClassCounts& insert(Token token, std::size_t at);
  TokenTable make_resized_copy(std::size_t homes) const;

  std::vector<TokenCount, HugePageAllocator<TokenCount>> slots_;
  std::size_t homes_ = 0;  ///< The slots after these take the overflow.
  std::size_t size_ = 0;
};

}  // namespace hamlet
