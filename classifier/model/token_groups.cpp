#include "classifier/model/token_groups.hpp"

namespace hamlet {

inline std::size_t TokenGroups::find_slot(std::uint64_t key) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = (key * 0x9E3779B97F4A7C15U >> 43U) & mask;
  while (groups_[slots_[at]].key != key) at = (at + 1) & mask;
  return at;
}

TokenGroups::TokenGroups(std::span<const Token> tokens, std::span<const ClassCounts> counts)
    : groups_(tokens.size() + 2), slots_(std::bit_ceil(4 * tokens.size())) {
  std::uint32_t count = 0;
  std::size_t in_body = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    // With the key at index 0, a search ends at an empty slot as it does at a match, and nothing
    // branches on whether the group is new, which cannot be predicted.
    const std::uint64_t key = TokenGroup::make_key(tokens[i], counts[i]);
    groups_[0].key = groups_[count + 1].key = key;
    std::uint32_t& group_index = slots_[find_slot(key)];
    const auto is_new = static_cast<std::uint32_t>(group_index == 0);
    count += is_new;
    group_index |= count * is_new;
    ++groups_[group_index].size;
    in_body += get_section(tokens[i]);
  }
  groups_.resize(count + 1);
  lengths_ = {tokens.size() - in_body, in_body};
}

const TokenGroup& TokenGroups::find_group(Token token, ClassCounts counts) const {
  return groups_[slots_[find_slot(TokenGroup::make_key(token, counts))]];
}

}  // namespace hamlet
