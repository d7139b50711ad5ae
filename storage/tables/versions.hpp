#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "storage/sql/connection.hpp"
#include "storage/write_batch.hpp"

namespace hamlet::storage {

/// One model's rows of the table `versions`, within one transaction: for each message, the samples
/// that trainings replaced, and a tombstone for each deletion. To undo a training is to remove its
/// versions and replay the rest. A sample that was never replaced has no row here.
class VersionTable {
 public:
  VersionTable(Connection& sql, std::int64_t model_id) : sql_(sql), model_id_(model_id) {}

  /// Copies the stored sample `id`, which is about to be replaced.
  void archive_sample(const Digest& id, std::int64_t serial);

  /// With LabelSource::pseudo, the tombstone deletes only a pseudo-label when it is replayed.
  void add_tombstone(const Digest& id, std::int64_t serial, std::int64_t training_id,
                     LabelSource source);

  void delete_versions(const Digest& id);

  /// Returns the messages that have a version from `training_ids`, the current one included.
  std::set<Digest> list_changed_messages(const std::set<std::int64_t>& training_ids);

  /// Reads what plan_revert() needs for each RevertSample in `mutations`, in one round trip.
  void prefetch_versions(std::span<const Mutation> mutations);

  struct RevertPlan {
    Outcome outcome = Outcome::duplicate;
    bool replaces_current = false;
    std::optional<Sample> replacement{};  ///< With its tokens.
    std::vector<std::int64_t> obsolete_serials{};
  };

  /// `current` is null if the message has no sample.
  RevertPlan plan_revert(const RevertSample& revert, const Sample* current);
  void delete_obsolete_versions(const Digest& id, const RevertPlan& plan);

 private:
  struct Version {
    std::int64_t serial = 0;
    std::int64_t training_id = 0;
    bool is_pseudo = false;
    std::optional<Sample> sample{};  ///< nullopt for a tombstone.
  };

  void defer_version_read(const Digest& id);

  Connection& sql_;
  std::int64_t model_id_;
  std::map<Digest, std::vector<Version>> prefetched_;  ///< Oldest first.
};

}  // namespace hamlet::storage
