#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "server/corpus/location.hpp"
#include "server/service/classifier.hpp"
#include "server/training/batch_writer.hpp"
#include "server/training/report.hpp"

namespace hamlet::training {

struct TrainingOptions {
  service::ModelName model{};
  TrainingClient client{};  ///< If it names no protocol, the training cannot be undone.
  bool dry_run = false;     ///< Reports what would happen, and changes nothing.
};

/// Callbacks for metrics and the log. They run on any thread, and not for a dry run.
struct TrainingListener {
  std::function<void(Outcome)> on_outcome{};
  std::function<void(const TrainingReport&)> on_finished{};
};

/// What the trainings of one process share.
struct TrainingContext {
  Store& store;
  service::Classifier classifier;
  TrainingListener listener;
  Maintainer maintainer{store};
};

/// One training, from messages to a report. Every change to a model takes this path: messages
/// become mutations, a correction adds its pseudo-labels, and a BatchWriter does the rest. For one
/// thread.
class Pipeline {
 public:
  Pipeline(TrainingContext& context, TrainingReport::Action action, TrainingOptions options,
           BatchWriter::Pace pace = BatchWriter::Pace::normal);

  /// Sets the label of `mail`, or deletes its sample if `label` is nullopt. A message that turns
  /// out to be the only one is a user's report, and may be a correction.
  void add_message(Features mail, std::optional<Label> label, std::string location = {});
  void add_mutation(Mutation mutation);

  /// Names the training after `file`, unless the client named a source. Call it before adding.
  void set_default_source(std::string_view file);

  bool has_messages() const { return message_count_ > 0; }
  TrainingReport& get_report() { return report_; }

  /// Returns once the changes are durable and verdicts reflect them.
  TrainingReport finish();

 private:
  struct Message {
    Features mail;
    std::optional<Label> label;
    std::string location;
  };

  void write_message(Message message, bool is_report);
  void count_outcome(Outcome outcome);

  TrainingContext& context_;
  TrainingOptions options_;
  TrainingReport report_;
  std::optional<Message> last_message_;  ///< Held back until it is known whether more follow.
  std::int64_t message_count_ = 0;
  /// Set if the model's labels share no domain. Otherwise an upload of one label could move that
  /// label out of the domain that a migrated model has both in.
  bool updates_domains_;
  BatchWriter writer_;
};

}  // namespace hamlet::training
