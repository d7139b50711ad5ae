#pragma once

#include <optional>
#include <string_view>

#include "storage/change_poller.hpp"
#include "storage/checkpointer.hpp"
#include "storage/database.hpp"
#include "storage/location.hpp"
#include "storage/model_store.hpp"
#include "storage/options.hpp"
#include "storage/sender_store.hpp"
#include "storage/training_log.hpp"
#include "storage/verdict_log.hpp"

namespace hamlet {

/// An open database, and the stores in it. They contain no training
/// policy. Threads may share a Store, and processes a database. Any call may throw Error.
class Store {
 public:
  explicit Store(const StoreOptions& options);

  /// Deletes a user's model, with its trainings and sender rules. Returns false if there is none,
  /// and for the shared model.
  bool drop_model(std::string_view model);

  storage::Database database;

 private:
  storage::ModelCache cache_;
  storage::ModelReader reader_;
  storage::ModelWriter writer_{database, cache_, reader_};

 public:
  storage::ModelStore models{database, reader_, writer_};
  storage::Checkpointer checkpointer;
  storage::SenderStore senders{database};
  storage::TrainingLog training_log{database};
  storage::TrafficStore traffic{database};
  storage::VerdictLog verdict_log;

 private:
  std::optional<storage::ChangePoller> poller_;
};

}  // namespace hamlet
