#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "classifier/model/evaluation.hpp"
#include "server/service/classifier.hpp"
#include "server/service/warnings.hpp"

namespace hamlet::service {

struct EvaluationRequest {
  ModelName model{};
  std::optional<double> prior{};       ///< Overrides the config's.
  double false_positive_rate = 0.001;  ///< For which to recommend a spam cut-off.
  /// How many likely mislabelled messages to list. By default 2% of the model's, and at least 20.
  std::optional<std::size_t> mislabelled{};
};

/// A sample whose score contradicts its label.
struct MislabelCandidate {
  Digest id;
  std::string message_id;
  Label label = Label::ham;
  Posterior posterior;
  std::string location{};
  std::optional<std::int64_t> date{};  ///< The day in its Date field, in seconds since 1970.
};

struct EvaluationReport {
  std::string model;
  PerLabel<std::int64_t> messages;
  double prior = default_prior;
  Cutoffs cutoffs;
  Evaluation evaluation;
  double max_false_positive_rate = 0;
  std::optional<RocPoint> recommended_cutoff;
  std::int64_t contradicted_count = 0;  ///< Of all samples whose evidence opposes their label.
  std::vector<MislabelCandidate> likely_mislabelled;  ///< Worst first.
  std::vector<Warning> warnings;
};

/// Gathers verdicts on messages of known label into a report.
class Scorecard {
 public:
  /// Throws Error if `request` is out of range.
  Scorecard(const ClassifierConfig& classifier_config, const EvaluationRequest& request);

  double get_prior() const { return report_.prior; }
  const PerLabel<std::int64_t>& get_message_counts() const { return report_.messages; }

  void add_result(MislabelCandidate candidate, Verdict verdict);

  /// Throws Error unless both labels were added.
  EvaluationReport make_report() const;

 private:
  std::optional<std::size_t> candidate_count_;
  EvaluationReport report_;
  std::vector<Trial> trials_;
  std::vector<MislabelCandidate> candidates_;
};

/// Classifies each user-labelled sample by leave-one-out. Throws
/// Error if there is no such model, or if it has too few samples.
EvaluationReport evaluate_model(Store& store, const ClassifierConfig& classifier_config,
                                const EvaluationRequest& request);

}  // namespace hamlet::service
