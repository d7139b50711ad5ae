#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "classifier/model/frequencies.hpp"
#include "classifier/tokens/token.hpp"

namespace hamlet {

/// The tokens in one section of a message that have equal counts, and so equal weights.
struct TokenGroup {
  std::uint64_t key = 0;  ///< The counts and the section, packed for fast comparison.
  std::uint32_t size = 0;

  static std::uint64_t make_key(Token token, ClassCounts counts) {
    return std::bit_cast<std::uint64_t>(counts) << 1U | get_section(token);
  }
  ClassCounts get_counts() const { return std::bit_cast<ClassCounts>(key >> 1U); }
  std::size_t get_section_index() const { return key & 1U; }
};

/// The tokens of a message, grouped by key.
class TokenGroups {
 public:
  TokenGroups(std::span<const Token> tokens, std::span<const ClassCounts> counts);

  /// In order of first occurrence.
  std::span<const TokenGroup> get_groups() const { return std::span(groups_).subspan(1); }

  /// `token` must be one of the message's.
  const TokenGroup& find_group(Token token, ClassCounts counts) const;

  /// In tokens.
  const PerSection<std::size_t>& get_lengths() const { return lengths_; }

 private:
  std::size_t find_slot(std::uint64_t key) const;

  std::vector<TokenGroup> groups_;    ///< From index 1.
  std::vector<std::uint32_t> slots_;  ///< A hash table of indexes into groups_. 0 is empty.
  PerSection<std::size_t> lengths_{};
};

}  // namespace hamlet
