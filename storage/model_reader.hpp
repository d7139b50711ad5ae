#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "storage/database.hpp"
#include "storage/model_cache.hpp"
#include "storage/options.hpp"

namespace hamlet::storage {

/// Answers lookups from memory, by loading a model, or from the database, according to the
/// Residency. Threads may share it.
class ModelReader {
 public:
  ModelReader(Database& database, ModelCache& cache, Residency residency)
      : database_(database), cache_(cache), residency_(residency) {}

  bool is_in_memory(std::string_view name);
  std::optional<ModelView> look_up(std::string_view name, std::span<const Token> tokens);

  /// Returns true while the cumulative cost of per-token reads, with `tokens` more, is below the
  /// cost of loading the model. That bounds the total cost at twice the optimum.
  bool should_read_on_demand(const ModelRow& model, std::int64_t tokens);

  /// read_frequencies(), with the last result cached: training reads to score, and again to count.
  Frequencies read_on_demand(Connection& sql, const ModelRow& model, std::span<const Token> tokens);

 private:
  bool is_usable(const CachedModel& cached) const;

  Database& database_;
  ModelCache& cache_;
  const Residency residency_;
  std::atomic<std::int64_t> on_demand_cost_ = 0;  ///< So far, in tokens.

  std::mutex mutex_;  ///< Guards the last result.
  std::int64_t last_sequence_number_ = 0;
  std::vector<Token> last_tokens_;
  Frequencies last_frequencies_;
};

}  // namespace hamlet::storage
