#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>

#include "classifier/label.hpp"
#include "classifier/model/frequencies.hpp"
#include "classifier/model/token_table.hpp"
#include "classifier/tokens/token.hpp"

namespace hamlet {

/// The word counts of one model. They are plain sums: the same messages give the same counts in
/// any order, and remove() undoes add() exactly. Threads may share a const Counts.
class Counts {
 public:
  /// Tokens fall into shards by their top bits. Shards grow and are saved one at a time, which
  /// keeps pauses and spare memory small.
  static constexpr std::size_t shard_count = std::size_t{1} << TokenTable::shared_prefix_bits;
  static constexpr Token shard_width = ~Token{0} / shard_count + 1;
  static std::size_t get_shard_index(Token token) { return token / shard_width; }

  /// `tokens` are those of one message, so distinct.
  void add(Label label, std::span<const Token> tokens);
  void remove(Label label, std::span<const Token> tokens);

  /// Grows the large tables that are nearly full, which add() would otherwise do. The slow part
  /// only reads, so look-ups may go on: `run_exclusively` is given each short step
  /// that they must wait for.
  void grow_tables(const std::function<void(const std::function<void()>&)>& run_exclusively);

  Frequencies look_up(std::span<const Token> tokens) const;
  const Totals& get_totals() const { return totals_; }
  std::size_t get_memory_bytes() const;

  /// Visits a shard's tokens, in ascending order, at most `page_size` at a time.
  void for_each_page(std::size_t shard, std::size_t page_size,
                     const std::function<void(std::span<const TokenCount>)>& visit) const;

  /// Reads back what for_each_page() gave: construct with the saved totals, then restore() each
  /// page. totals() is recomputed, so it shows whether the pages were complete.
  explicit Counts(const Totals& saved = {});
  void restore(std::span<const TokenCount> page);

 private:
  std::array<TokenTable, shard_count> shards_;
  Totals totals_;
};

}  // namespace hamlet
