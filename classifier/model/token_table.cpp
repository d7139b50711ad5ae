#include "classifier/model/token_table.hpp"

#include <algorithm>
#include <utility>

namespace hamlet {
namespace {

constexpr std::size_t overflow_slots = 32;

}  // namespace

ClassCounts& TokenTable::insert(Token token, std::size_t at) {
  if (!has_capacity_for(1)) {
    *this = make_grown_copy();
    at = find_index(token);
  }
  ++size_;
  TokenCount carried{token, {}};
  for (std::size_t next = at; carried.token != vacant.token; ++next) {
    std::swap(carried, slots_[next]);
  }
  if (slots_[slots_.size() - stride] != vacant) slots_.push_back(vacant);
  return slots_[at].counts;
}

void TokenTable::erase(Token token) {
  std::size_t at = find_index(token);
  if (slots_[at].token != token) return;
  for (; slots_[at + 1] != vacant && get_home_index(slots_[at + 1].token) <= at; ++at) {
    slots_[at] = slots_[at + 1];
  }
  slots_[at] = vacant;
  --size_;
}

void TokenTable::reserve(std::size_t tokens) {
  if (const std::size_t homes = tokens + tokens * 2 / 3; homes > homes_)
    *this = make_resized_copy(homes);
}

TokenTable TokenTable::make_grown_copy() const {
  return make_resized_copy(std::max(homes_ + homes_ / 2, overflow_slots));
}

TokenTable TokenTable::make_resized_copy(std::size_t homes) const {
  TokenTable table;
  table.slots_.assign(homes + overflow_slots, vacant);
  table.homes_ = homes;
  table.size_ = size_;
  std::size_t next = 0;
  for (const TokenCount& slot : slots_) {
    // A vacant slot is copied onto the next vacant one, which is faster than a branch.
    const auto is_taken = static_cast<std::size_t>(slot.token != vacant.token);
    next = std::max(next, table.get_home_index(slot.token) * is_taken);
    table.slots_[next] = slot;
    next += is_taken;
    if (next + stride > table.slots_.size()) table.slots_.push_back(vacant);
  }
  return table;
}

}  // namespace hamlet
