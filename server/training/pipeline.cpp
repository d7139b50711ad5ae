#include "server/training/pipeline.hpp"

#include <array>
#include <utility>

#include "server/service/arguments.hpp"
#include "server/training/self_training.hpp"

namespace hamlet::training {
namespace {

bool has_unmatched_labels(Store& store, std::string_view model) {
  const std::optional<ModelSummary> summary = store.models.find_summary(model);
  return summary && summary->metadata.has_unmatched_labels();
}

}  // namespace

Pipeline::Pipeline(TrainingContext& context, TrainingReport::Action action, TrainingOptions options,
                   BatchWriter::Pace pace)
    : context_(context),
      options_(std::move(options)),
      report_{.action = action, .model = options_.model.str(), .dry_run = options_.dry_run},
      updates_domains_(has_unmatched_labels(context.store, report_.model)),
      writer_(context.store, context.maintainer, {report_.model, report_.dry_run, pace},
              std::bind_front(&Pipeline::count_outcome, this)) {
  std::string& user = options_.client.user;
  user =
      service::normalize_user(user.empty() && !options_.model.is_shared() ? report_.model : user);
  set_default_source("");
}

void Pipeline::set_default_source(std::string_view file) {
  constexpr std::size_t max_source_bytes = 500;
  TrainingClient client = options_.client;
  if (client.protocol.empty()) return;
  client.source = std::string(client.source.empty() ? file : client.source, 0, max_source_bytes);
  writer_.set_client(std::move(client));
}

void Pipeline::add_message(Features mail, std::optional<Label> label, std::string location) {
  if (last_message_) write_message(std::move(*last_message_), false);
  report_.id = ++message_count_ == 1 ? std::optional(mail.id) : std::nullopt;
  last_message_ = {std::move(mail), label, std::move(location)};
}

void Pipeline::add_mutation(Mutation mutation) { writer_.add_mutation(std::move(mutation)); }

void Pipeline::write_message(Message message, bool is_report) {
  auto& [mail, label, location] = message;
  const std::optional<Digest> alias_id = mail.report_id;
  if (!label) {
    add_mutation(DeleteSample{mail.id, alias_id});
    return;
  }
  const bool is_correction =
      is_report && is_misclassified(context_.classifier, options_.model, mail, *label);
  Sample sample = make_sample(context_.store, options_.model, std::move(mail), *label);
  sample.location = std::move(location);
  std::vector<Mutation> pseudo_labels;
  if (is_correction) {
    sample.source = LabelSource::correction;
    pseudo_labels = plan_pseudo_labels(context_.store, context_.classifier, options_.model, sample);
  }
  add_mutation(PutSample{std::move(sample), alias_id, updates_domains_});
  for (Mutation& mutation : pseudo_labels) add_mutation(std::move(mutation));
}

void Pipeline::count_outcome(Outcome outcome) {
  const std::array counts{&report_.learned, &report_.relabelled, &report_.duplicates,
                          &report_.forgotten, &report_.unknown};
  ++*counts.at(std::to_underlying(outcome));
  if (context_.listener.on_outcome && !report_.dry_run) context_.listener.on_outcome(outcome);
}

TrainingReport Pipeline::finish() {
  if (last_message_) {
    write_message(*std::exchange(last_message_, {}), message_count_ == 1 && !report_.dry_run);
  }
  report_.training_id = writer_.finish();
  if (report_.dry_run) return report_;
  report_.warnings = service::list_warnings(context_.store, report_.model);
  if (context_.listener.on_finished) context_.listener.on_finished(report_);
  return report_;
}

}  // namespace hamlet::training
