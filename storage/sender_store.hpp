#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "classifier/label.hpp"
#include "classifier/mail/summary.hpp"
#include "storage/database.hpp"
#include "storage/fair_shared_mutex.hpp"

namespace hamlet {

struct SenderRule {
  std::string model;
  std::string sender;            ///< An address or an @domain, in lower case.
  std::optional<Label> verdict;  ///< nullopt deletes the rule.
};

namespace storage {

/// The table `senders`, and its copy in memory. Threads may share it.
class SenderStore {
 public:
  explicit SenderStore(Database& database) : database_(database) {}

  /// Returns the most specific rule for a message, among those of `model` and the shared model.
  std::optional<SenderRule> find_rule(std::string_view model, const MessageSummary& summary);

  /// Atomic. Returns how many of `rules` changed something.
  std::size_t set_rules(std::span<const SenderRule> rules);
  std::vector<SenderRule> list_rules();

  /// Updates the cache to the transaction's snapshot. From then on find_rule() never waits.
  void catch_up(Transaction& transaction);
  /// Calls catch_up() on a new snapshot, if the rules are cached.
  void refresh_cache();

 private:
  Database& database_;
  std::atomic<int> on_demand_lookups_ = 0;
  std::atomic<bool> is_loaded_ = false;
  std::atomic<bool> has_rules_ = false;
  std::mutex catch_up_mutex_;
  std::int64_t sequence_number_ = 0;  ///< Guarded by catch_up_mutex_.
  FairSharedMutex mutex_;
  std::unordered_map<std::string, Label> verdicts_;  ///< By model and sender. Guarded by mutex_.
};

}  // namespace storage
}  // namespace hamlet
