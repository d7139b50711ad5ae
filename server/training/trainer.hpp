#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "server/corpus/reader.hpp"
#include "server/training/pipeline.hpp"
#include "server/training/retention.hpp"

namespace hamlet::training {

struct CorpusOptions {
  corpus::Options reader_options{};  ///< The trainer sets its `purpose`.
  /// Called periodically, on the caller's thread. An exception from it ends the training.
  std::function<void(const TrainingReport& so_far, double share_read)> on_progress{};
};

/// Returns `cause`, which ended a corpus early, with what `report` says was done until then.
Error make_partial_training_error(const Error& cause, const TrainingReport& report);

/// The use cases that change a model. Each returns once its changes are durable and verdicts
/// reflect them. Threads may share a Trainer.
class Trainer {
 public:
  explicit Trainer(Store& store, const service::ClassifierConfig& config = {},
                   TrainingListener listener = {});

  /// Trains on every message in `sources`, under its source's label or else its own, or forgets
  /// each. If reading fails midway, the Error's details are the report on the messages before.
  TrainingReport train_corpus(std::span<const corpus::Source> sources,
                              TrainingReport::Action action, const TrainingOptions& options,
                              CorpusOptions corpus = {}) const;

  /// `mail` is one message, whatever it looks like. If `label` is nullopt, it is forgotten.
  TrainingReport train_message(std::string_view mail, std::optional<Label> label,
                               const TrainingOptions& options = {}) const;

  /// The same for a message in the model or the history. Throws if it needs one and finds none.
  TrainingReport train_by_id(const Digest& id, std::optional<Label> label,
                             const TrainingOptions& options = {}) const;

  /// Forgets, permanently, the samples that `retention` does not keep.
  TrainingReport prune_model(const Retention& retention, const service::ModelName& model,
                             bool dry_run) const;

  /// Reverts the trainings that `filter` selects, by id or by user and time, apart from messages
  /// that other trainings changed since. It commits in batches, and may be repeated.
  UndoReport undo_trainings(TrainingFilter filter, bool dry_run) const;

  /// Does what a migration, or a corpus that was cut short, has left due. For a server's start.
  void maintain_models() const;

 private:
  mutable TrainingContext context_;
};

}  // namespace hamlet::training
