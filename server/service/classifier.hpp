#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "classifier/digest.hpp"
#include "classifier/limits.hpp"
#include "classifier/model/scoring.hpp"
#include "classifier/model/verdict.hpp"
#include "server/corpus/reader.hpp"
#include "server/service/explanation.hpp"
#include "server/service/model_name.hpp"
#include "storage/store.hpp"

namespace hamlet::service {

/// The settings of one command or server.
struct ClassifierConfig {
  double prior = default_prior;
  Cutoffs cutoffs{};
  /// The most pseudo-labelled spam that a correction may add.
  std::size_t max_pseudo_labels = 20;
  unsigned threads = 0;  ///< For a corpus. 0 means one for each core that the process may use.

  /// Throws Error if a value is out of range.
  void validate() const;

  /// Returns `requested`, or else `prior`. Throws Error unless it is in (0, 1).
  double resolve_prior(std::optional<double> requested) const;
};

struct ClassifyOptions {
  ModelName model{};
  std::optional<double> prior{};  ///< Overrides the config's.
  ScoringMode scoring = ScoringMode::tempered;
  /// How many tokens to list. Only explain_all lists those that the model has never seen.
  std::optional<std::size_t> explain{};
  bool dry_run = false;  ///< The message is not traffic. Neither is one that is explained.
  bool applies_rules = true;
};

struct Classification {
  Digest id;
  std::string message_id;
  std::string model;  ///< The one that answered.
  Verdict verdict = Verdict::unsure;
  Posterior posterior;  ///< The model's, even if `reason` or `rule` decided the verdict.
  double prior = default_prior;
  Cutoffs cutoffs;
  PerLabel<std::int64_t> needs;  ///< The samples that the model lacks to give verdicts.
  LimitsReached limits;
  std::optional<Explanation> explanation{};
  std::optional<Reason> reason{};
  std::optional<SenderRule> rule{};

  bool is_ready() const { return needs == PerLabel<std::int64_t>{}; }
};

/// Called in the corpus's order, on the caller's thread.
struct VerdictVisitor {
  /// `label` is the one that the corpus gives the message, if any.
  std::function<void(const corpus::Location&, std::optional<Label> label, const Classification&)>
      classified;
  std::function<void(const corpus::Skipped&)> skipped;
  std::function<void(double share_read)> progress{};
};

/// Gives verdicts, and changes no model. Threads may share one.
///
/// The shared model answers for a name that has no model, and for one that cannot be loaded.
class Classifier {
 public:
  /// Called with every verdict, on any thread: for metrics and the log.
  using Listener = std::function<void(const Classification&)>;

  /// Validates `config`.
  Classifier(Store& store, const ClassifierConfig& config, Listener listener = {});

  const ClassifierConfig& get_config() const { return config_; }

  /// `mail` is one message, whatever it looks like. Traffic goes into the verdict log.
  Classification classify(std::string_view mail, const ClassifyOptions& options) const;

  /// Classifies every message in `sources`, on all cores. None is traffic.
  void classify(std::span<const corpus::Source> sources, const corpus::Options& reader_options,
                const ClassifyOptions& options, const VerdictVisitor& visitor) const;

  /// Returns the model's own verdict, with no drift check, rule, log entry or listener.
  Classification score_features(const Features& mail, const ClassifyOptions& options) const;

  /// Whether classify() would take about a millisecond at most, and not wait for the database.
  bool is_fast(std::size_t mail_bytes, const ClassifyOptions& options) const;

 private:
  struct ResolvedModel {
    std::string_view name;
    std::string_view base_name;  ///< Of the model whose calibration applies.
    ModelView view;
  };

  ResolvedModel resolve_model(const ModelName& model, const Features& mail) const;
  Classification score_with_model(const Features& mail, const ResolvedModel& model,
                                  const ClassifyOptions& options) const;
  void check_drift(const Features& mail, const ResolvedModel& model, bool is_traffic,
                   Classification& result) const;

  Store& store_;
  ClassifierConfig config_;
  Listener listener_;
};

}  // namespace hamlet::service
