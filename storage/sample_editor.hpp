#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "storage/database.hpp"
#include "storage/tables/log.hpp"
#include "storage/tables/samples.hpp"
#include "storage/tables/versions.hpp"
#include "storage/write_batch.hpp"

namespace hamlet::storage {

struct BatchOutcome {
  std::vector<Outcome> outcomes{};  ///< One for each mutation, apart from those of pseudo-labels.
  std::int64_t training_id = 0;     ///< 0 until the training has changed something.
};

/// The user labels that the batches of a dry run would have set so far.
using PreviewState = std::map<Digest, std::optional<Label>>;

/// Returns what applying `batch` would, and writes nothing. `model_id` need not exist.
BatchOutcome preview_batch(Connection& sql, std::int64_t model_id, const WriteBatch& batch,
                           PreviewState& state);

/// Applies one WriteBatch to the samples, versions and training log, under the write lock. It
/// appends the resulting changes of the counts to `changes`.
class SampleEditor {
 public:
  SampleEditor(Transaction& transaction, ModelRow& model, std::vector<Change>& changes)
      : transaction_(transaction),
        model_(model),
        changes_(changes),
        samples_(transaction.sql, model.id),
        versions_(transaction.sql, model.id) {}

  BatchOutcome apply_batch(WriteBatch batch);

 private:
  void apply_mutation(PutSample& put);
  void apply_mutation(const RelabelSample& relabel);
  void apply_mutation(const DeleteSample& deletion);
  void apply_mutation(AddPseudoLabel& addition);
  void apply_mutation(const DeletePseudoLabel& deletion);
  void apply_mutation(const RevertSample& revert);

  void set_user_label(const Sample* old, std::optional<Sample> next);
  bool is_other_users_sample(const Sample& sample);
  void supersede_sample(const Sample* old, std::optional<Sample> next, LabelSource source);
  void replace_sample(const Sample* old, std::optional<Sample> next);
  void count_sample(const Sample& sample, std::int64_t delta);
  std::int64_t draw_sequence_number() { return transaction_.header.draw_sequence_number(); }

  Transaction& transaction_;
  ModelRow& model_;
  std::vector<Change>& changes_;
  SampleTable samples_;
  VersionTable versions_;

  std::map<Digest, Sample> current_;  ///< The stored samples that the batch names, without tokens.
  std::multimap<std::string, Digest> pseudo_ids_;             ///< By the Message-IDs in the batch.
  std::map<std::int64_t, std::optional<std::string>> users_;  ///< By training id.
  std::optional<TrainingRecord> training_;                    ///< With this batch's numbers.
  std::vector<Outcome> outcomes_;
};

}  // namespace hamlet::storage
