#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "classifier/digest.hpp"
#include "storage/database.hpp"

namespace hamlet {

inline constexpr std::int64_t undo_days = 30;

/// The origin of a training, as the client reports it.
struct TrainingClient {
  std::string protocol{};
  std::string user{};
  std::string source{};  ///< The file.
};

/// One call, upload or command that changed a model.
struct TrainingRecord {
  TrainingClient client{};
  std::int64_t id = 0;  ///< The store assigns it with the first change.
  std::int64_t time = 0;
  std::string model{};
  std::int64_t learned = 0;
  std::int64_t relabelled = 0;
  std::int64_t forgotten = 0;
  bool undone = false;
};

struct TrainingFilter {
  std::optional<std::int64_t> id{};
  std::optional<std::string> model{};
  std::optional<std::string> user{};
  std::optional<std::int64_t> since{};
  std::size_t limit = 100;
};

namespace storage {

/// The table `trainings`: those of the last `undo_days`. Threads may share it.
class TrainingLog {
 public:
  explicit TrainingLog(Database& database) : database_(database) {}

  /// Newest first.
  Listing<TrainingRecord> list_trainings(const TrainingFilter& filter);

  /// Returns the ids of the messages in `model` that `training_ids` changed.
  std::set<Digest> list_changed_messages(std::string_view model,
                                         const std::set<std::int64_t>& training_ids);

  void mark_undone(const std::set<std::int64_t>& training_ids);

 private:
  Database& database_;
};

/// Adds the numbers in `training` to its row, and deletes what is too old to be undone.
void upsert_training(Connection& sql, const TrainingRecord& training);

/// Returns nullopt if the training has expired.
std::optional<std::string> find_training_user(Connection& sql, std::int64_t training_id);

}  // namespace storage
}  // namespace hamlet
