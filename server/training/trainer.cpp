#include "server/training/trainer.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "server/service/json.hpp"
#include "server/service/models.hpp"
#include "server/service/parallel_read.hpp"

namespace hamlet::training {
namespace {

using Action = TrainingReport::Action;
using Clock = std::chrono::steady_clock;
using Pace = BatchWriter::Pace;

constexpr std::chrono::milliseconds progress_interval{100};

Action get_action(std::optional<Label> label) { return label ? Action::learn : Action::forget; }

/// The server knows an upload's file only from the client, as a list `files` between commas.
std::string format_location(const corpus::Location& location, std::string_view files) {
  std::string text = to_string(location);
  for (std::string_view rest = files; !rest.empty();) {
    if (text.starts_with(ascii::trim(ascii::take_until(rest, ',')))) return text;
  }
  if (files.empty()) return text;
  return format_text("{:.500} {}", files, text);
}

}  // namespace

Error make_partial_training_error(const Error& cause, const TrainingReport& report) {
  const std::string progress =
      report.dry_run ? format_text("Whole messages before that point: {}.", report.count_messages())
                     : format_text(
                           "Whole messages {} before that point: {}. It is safe to send them again "
                           "with the rest.",
                           report.action == Action::learn ? "learned" : "forgotten",
                           report.count_messages() - report.unknown);
  return {cause.get_code(), format_text("{} {}", format_sentence(cause), progress),
          service::to_json(report)};
}

Trainer::Trainer(Store& store, const service::ClassifierConfig& config, TrainingListener listener)
    : context_{store, {store, config}, std::move(listener)} {}

TrainingReport Trainer::train_corpus(std::span<const corpus::Source> sources, Action action,
                                     const TrainingOptions& options, CorpusOptions corpus) const {
  const unsigned threads = resolve_thread_count(context_.classifier.get_config().threads);
  Pipeline pipeline(context_, action, options, threads > 1 ? Pace::pipelined : Pace::normal);
  const bool is_upload =
      !sources.empty() && !std::holds_alternative<corpus::Source::Path>(sources.front().bytes);
  const std::string uploaded_files = is_upload ? options.client.source : "";

  const auto prepare_message = [&](corpus::Message& message) -> service::OrderedStep {
    return [&, mail = tokenize_sample(message.mail, context_.store.database.get_seed()),
            label = action == Action::learn ? message.label : std::nullopt,
            location = std::move(message.location)] mutable {
      if (!pipeline.has_messages()) pipeline.set_default_source(location.file);
      pipeline.add_message(std::move(mail), label, format_location(location, uploaded_files));
    };
  };
  const auto add_skipped = [&](const auto& skipped) { pipeline.get_report().add_skipped(skipped); };
  auto next_progress = Clock::time_point::min();
  const auto report_progress = [&](double share_read) {
    // Until the first message, the corpus may still be rejected as a whole.
    if (!corpus.on_progress || !pipeline.has_messages() || Clock::now() < next_progress) return;
    next_progress = Clock::now() + progress_interval;
    corpus.on_progress(pipeline.get_report(), share_read);
  };

  corpus.reader_options.purpose =
      action == Action::learn ? corpus::Purpose::train : corpus::Purpose::classify;
  try {
    service::read_in_parallel(sources, corpus.reader_options, threads,
                              {prepare_message, add_skipped, report_progress});
  } catch (const Error& error) {
    const bool is_midway =
        pipeline.has_messages() || error.get_code() == ErrorCode::truncated_input;
    if (!corpus::is_input_error(error.get_code()) || !is_midway) throw;
    throw make_partial_training_error(error, pipeline.finish());
  }
  const TrainingReport report = pipeline.finish();
  if (corpus.on_progress) corpus.on_progress(report, 1);
  return report;
}

TrainingReport Trainer::train_message(std::string_view mail, std::optional<Label> label,
                                      const TrainingOptions& options) const {
  Pipeline pipeline(context_, get_action(label), options);
  pipeline.add_message(tokenize_sample(mail, context_.store.database.get_seed()), label);
  return pipeline.finish();
}

TrainingReport Trainer::train_by_id(const Digest& id, std::optional<Label> label,
                                    const TrainingOptions& options) const {
  Pipeline pipeline(context_, get_action(label), options);
  pipeline.get_report().id = id;
  if (!label) {
    pipeline.add_mutation(DeleteSample{id});
  } else if (std::optional<Features> mail = context_.store.verdict_log.find_message(id)) {
    pipeline.add_message(std::move(*mail), label);
  } else {
    pipeline.add_mutation(RelabelSample{id, *label});
  }
  const TrainingReport report = pipeline.finish();
  if (!label || report.unknown == 0) return report;
  throw Error(ErrorCode::not_found,
              format_text("Message {} is neither a sample of model {} nor in the history. Train it "
                          "on the message itself.",
                          to_string(id), report.model));
}

TrainingReport Trainer::prune_model(const Retention& retention, const service::ModelName& model,
                                    bool dry_run) const {
  Store& store = context_.store;
  service::describe_model(store, model);  // Throws if there is none.
  Pipeline pipeline(context_, Action::forget, {.model = model, .dry_run = dry_run},
                    Pace::throttled);
  const std::vector<Digest> ids = select_expired(
      store.models.read_samples(model.str(), &storage::SampleTable::list_samples), retention);
  for (const Digest& id : ids) pipeline.add_mutation(DeleteSample{id});
  const TrainingReport report = pipeline.finish();
  if (!dry_run && !ids.empty()) store.checkpointer.compact_model(model.str());
  return report;
}

UndoReport Trainer::undo_trainings(TrainingFilter filter, bool dry_run) const {
  if (!filter.id && !(filter.user && filter.since)) {
    throw Error(ErrorCode::invalid_argument,
                "Say what to undo: a training's number, or both `user` and `since`.");
  }
  storage::TrainingLog& log = context_.store.training_log;
  filter.limit = SIZE_MAX;
  const std::vector<TrainingRecord> trainings = log.list_trainings(filter).items;
  if (filter.id && trainings.empty()) {
    throw Error(ErrorCode::not_found,
                format_text("There is no training {} among those of the last {} days.", *filter.id,
                            undo_days));
  }
  std::map<std::string, std::set<std::int64_t>> ids_by_model;
  for (const TrainingRecord& training : trainings) {
    if (!training.undone) ids_by_model[training.model].insert(training.id);
  }

  UndoReport report{.dry_run = dry_run};
  for (const auto& [model, ids] : ids_by_model) {
    Pipeline pipeline(context_, Action::forget,
                      {.model = service::ModelName(model), .dry_run = dry_run});
    const auto shared_ids = std::make_shared<const std::set<std::int64_t>>(ids);
    for (const Digest& id : log.list_changed_messages(model, ids)) {
      pipeline.add_mutation(RevertSample{id, shared_ids});
    }
    const TrainingReport reverted = pipeline.finish();
    if (!dry_run) log.mark_undone(ids);
    report.trainings += ids.size();
    report.forgotten += reverted.forgotten;
    report.relabelled += reverted.relabelled;
    report.restored += reverted.learned;
    report.unchanged += reverted.duplicates;
  }
  return report;
}

void Trainer::maintain_models() const {
  if (context_.store.database.is_old()) return;  // It could not be migrated.
  for (const storage::ModelRow& model : context_.store.models.list_rows()) {
    context_.maintainer.maintain_model(model, Maintainer::Occasion::samples);
  }
}

}  // namespace hamlet::training
