#include "server/training/calibration_update.hpp"

#include <algorithm>
#include <vector>

#include "classifier/model/domain_weights.hpp"
#include "classifier/model/hyperparameters.hpp"
#include "classifier/model/scoring.hpp"

namespace hamlet::training {

bool is_calibration_due(const storage::ModelRow& model) {
  const ModelMetadata& metadata = model.metadata;
  const auto [ham_count, spam_count] = model.totals.messages;
  std::int64_t max_changes = std::min((ham_count + spam_count) / hyperparameters.samples_per_change,
                                      hyperparameters.max_uncalibrated_changes);
  // The next few samples may be the ones that let the model classify.
  if (metadata.has_unmatched_labels()) max_changes /= hyperparameters.unmatched_update_factor;
  const bool was_ready = metadata.calibration.matched_share.has_value();
  if (is_ready(metadata.user_label_counts) != was_ready) max_changes = 0;
  return model.revision - model.calibrated_revision > max_changes;
}

Calibration compute_calibration(const storage::ModelRow& model, storage::SampleTable& samples,
                                const Counts& counts) {
  // In order of id, which is a hash, so that the first samples are a random subset.
  std::vector<SampleDomain> domains;
  std::vector<storage::SampleTable::Key> keys;
  samples.for_each_key([&](const storage::SampleTable::Key& key) {
    domains.push_back({key.label, key.domain});
    keys.push_back(key);
  });
  const DomainWeights weights = compute_domain_weights(domains);

  std::vector<LeaveOneOutScore> scores;
  for (const DomainWeights::Entry& entry : weights.entries) {
    const storage::SampleTable::Key& key = keys[entry.sample_index];
    samples.defer_token_read(key.token_set_id, [&](const std::vector<Token>& tokens) {
      const Frequencies others = leave_out(counts.look_up(tokens), key.label);
      scores.push_back({key.label, score_sections(tokens, others, ScoringMode::tempered),
                        key.source, entry.weight});
    });
  }
  samples.sync_reads();

  Calibration calibration =
      fit_calibration(scores, weights.is_weighted ? weights.matched_share : 1);
  if (is_ready(model.metadata.user_label_counts)) calibration.matched_share = weights.matched_share;
  return calibration;
}

}  // namespace hamlet::training
