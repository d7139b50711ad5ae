#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "classifier/model/counts.hpp"
#include "storage/tables/models.hpp"

/// The table `pages`: each model's token counts as of its checkpoint, in token order.
namespace hamlet::storage {

/// A row for each token would be far too slow to save and load.
inline constexpr std::size_t tokens_per_page = 256;

/// Replaces the pages of one shard, and returns how many tokens it has.
std::int64_t write_pages(Connection& sql, std::int64_t model, const Counts& counts,
                         std::size_t shard);

Counts read_pages(Connection& sql, const ModelRow& model);

/// Reads only the pages that could hold `tokens`, which must be distinct.
std::vector<ClassCounts> look_up_in_pages(Connection& sql, std::int64_t model,
                                          std::span<const Token> tokens);

}  // namespace hamlet::storage
