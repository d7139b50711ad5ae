#include "classifier/model/counts.hpp"

#include <vector>

namespace hamlet {
namespace {

constexpr std::size_t prefetch_distance = 128;

}  // namespace

Counts::Counts(const Totals& saved) {
  totals_.messages = saved.messages;
  for (TokenTable& shard : shards_) shard.reserve(saved.vocabulary / shards_.size());
}

void Counts::add(Label label, std::span<const Token> tokens) {
  std::int64_t new_tokens = 0;
  for (std::size_t i = 0; i < tokens.size() + prefetch_distance; ++i) {
    if (i < tokens.size()) shards_[get_shard_index(tokens[i])].prefetch(tokens[i]);
    if (i < prefetch_distance) continue;
    ClassCounts& counts =
        shards_[get_shard_index(tokens[i - prefetch_distance])][tokens[i - prefetch_distance]];
    new_tokens += static_cast<int>(is_zero(counts));
    ++counts[label];
  }
  totals_.vocabulary += new_tokens;
  totals_.tokens[label] += std::ssize(tokens);
  ++totals_.messages[label];
}

void Counts::remove(Label label, std::span<const Token> tokens) {
  for (const Token token : tokens) {
    TokenTable& shard = shards_[get_shard_index(token)];
    if (shard.find(token)[label] == 0) continue;
    ClassCounts& counts = shard[token];
    --counts[label];
    --totals_.tokens[label];
    if (is_zero(counts)) {
      shard.erase(token);
      --totals_.vocabulary;
    }
  }
  --totals_.messages[label];
}

void Counts::grow_tables(const std::function<void(const std::function<void()>&)>& run_exclusively) {
  constexpr std::size_t min_growable_size = 20'000;
  constexpr std::size_t headroom =
      500;  // A table's usual share of a few dozen messages' new tokens.
  for (TokenTable& shard : shards_) {
    if (shard.size() < min_growable_size || shard.has_capacity_for(headroom)) continue;
    TokenTable grown = shard.make_grown_copy();
    run_exclusively([&] { std::swap(shard, grown); });
  }
}

Frequencies Counts::look_up(std::span<const Token> tokens) const {
  Frequencies frequencies{totals_, std::vector<ClassCounts>(tokens.size())};
  std::array<const TokenCount*, prefetch_distance> starts{};
  for (std::size_t i = 0; i < tokens.size() + prefetch_distance; ++i) {
    const TokenCount*& start = starts[i % prefetch_distance];
    if (i >= prefetch_distance)
      frequencies.counts[i - prefetch_distance] =
          TokenTable::find(start, tokens[i - prefetch_distance]);
    if (i < tokens.size()) start = shards_[get_shard_index(tokens[i])].prefetch(tokens[i]);
  }
  return frequencies;
}

std::size_t Counts::get_memory_bytes() const {
  std::size_t bytes = sizeof *this;
  for (const TokenTable& shard : shards_) bytes += shard.get_slots().size_bytes();
  return bytes;
}

void Counts::for_each_page(std::size_t shard, std::size_t page_size,
                           const std::function<void(std::span<const TokenCount>)>& visit) const {
  std::vector<TokenCount> page(page_size);
  std::size_t filled = 0;
  for (const TokenCount& slot : shards_.at(shard).get_slots()) {
    page[filled] = slot;
    filled += static_cast<std::size_t>(!is_zero(slot.counts));
    if (filled == page_size) {
      visit(page);
      filled = 0;
    }
  }
  if (filled > 0) visit(std::span(page).first(filled));
}

void Counts::restore(std::span<const TokenCount> page) {
  for (const auto& [token, counts] : page) {
    shards_[get_shard_index(token)][token] = counts;
    for (const Label label : both_labels) totals_.tokens[label] += counts[label];
  }
  totals_.vocabulary += std::ssize(page);
}

}  // namespace hamlet
