#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "classifier/model/drift.hpp"
#include "storage/database.hpp"

namespace hamlet::storage {

/// The table `traffic`: the TrafficStats of each model. A process reads it once, updates its own
/// copy, and overwrites the row with that, so that the drift check survives a restart. Threads may
/// share it.
class TrafficStore {
 public:
  explicit TrafficStore(Database& database) : database_(database) {}

  /// Reads the table, once. If that fails the stats start empty. The next three call it.
  void load_stats();

  TrafficStats get_stats(std::string_view model);
  void update_stats(std::string_view model, const std::function<void(TrafficStats&)>& update);
  void erase_stats(std::string_view model);

  /// Writes the rows that changed since the last call.
  void save_stats(Connection& sql);

 private:
  Database& database_;
  std::once_flag is_loaded_;
  std::mutex mutex_;
  std::map<std::string, TrafficStats, std::less<>> stats_;  ///< Guarded by mutex_.
  std::set<std::string> changed_models_;                    ///< Guarded by mutex_.
};

}  // namespace hamlet::storage
