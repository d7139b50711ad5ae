#include "server/training/corpus_evaluation.hpp"

#include <algorithm>
#include <cstddef>
#include <random>
#include <set>
#include <tuple>
#include <vector>

#include "server/common/spool.hpp"
#include "server/service/models.hpp"
#include "server/service/temporary_database.hpp"
#include "server/training/trainer.hpp"

namespace hamlet::training {
namespace {

using service::Classification;
using service::Classifier;
using service::ClassifierConfig;
using service::EvaluationReport;
using service::EvaluationRequest;

/// A message in the spool. An archive need not keep its index's order, so all is read first.
struct Entry {
  std::size_t source;
  std::size_t rank;
  std::size_t offset;
  std::size_t bytes;
  Label label;
};

/// Directories of ham and spam have no feeding order, and a model that has seen just one label can
/// classify nothing.
void shuffle_if_sorted_by_label(std::vector<Entry>& entries) {
  const auto is_like_first = [&](const Entry& entry) { return entry.label == entries[0].label; };
  if (std::ranges::is_partitioned(entries, is_like_first)) {
    std::ranges::shuffle(entries, std::mt19937());  // Unseeded, for the same figures every time.
  }
}

std::vector<Entry> read_in_order(std::span<const corpus::Source> sources,
                                 corpus::Options reader_options, const EvaluationVisitor& visitor,
                                 Spool& spool) {
  reader_options.purpose = corpus::Purpose::train;
  std::vector<Entry> entries;
  const auto add_entry = [&](const corpus::Message& message) {
    entries.push_back({message.source, message.index_position.value_or(entries.size()),
                       spool.size(), message.mail.size(), message.label.value()});
    spool.append(message.mail);
  };
  corpus::read_messages(sources, reader_options, {add_entry, visitor.skipped});
  std::ranges::sort(entries, {}, [](const Entry& entry) {
    return std::tie(entry.source, entry.rank, entry.offset);
  });
  shuffle_if_sorted_by_label(entries);
  return entries;
}

}  // namespace

EvaluationReport evaluate_online(std::span<const corpus::Source> sources,
                                 const corpus::Options& reader_options,
                                 const ClassifierConfig& classifier_config,
                                 const EvaluationRequest& request,
                                 const EvaluationVisitor& visitor) {
  service::Scorecard card(classifier_config, request);
  Spool spool;
  const std::vector<Entry> entries = read_in_order(sources, reader_options, visitor, spool);

  const service::TemporaryDatabase database;
  Store store(database.get_options());
  const Classifier classifier(store, classifier_config);
  const Trainer trainer(store, classifier_config);
  for (double done = 0; const Entry& entry : entries) {
    const std::string_view mail = spool.view().substr(entry.offset, entry.bytes);
    const Classification result =
        classifier.classify(mail, {.prior = card.get_prior(), .dry_run = true});
    card.add_result({result.id, result.message_id, entry.label, result.posterior}, result.verdict);
    trainer.train_message(mail, entry.label);
    visitor.progress(++done / static_cast<double>(entries.size()));
  }
  EvaluationReport report = card.make_report();
  report.likely_mislabelled.clear();
  report.warnings = service::list_warnings(store, shared_model);
  return report;
}

EvaluationReport evaluate_unseen(Store& store, std::span<const corpus::Source> sources,
                                 corpus::Options reader_options,
                                 const ClassifierConfig& classifier_config,
                                 const EvaluationRequest& request,
                                 const EvaluationVisitor& visitor) {
  service::Scorecard card(classifier_config, request);
  const service::ModelReport model = service::describe_model(store, request.model);
  std::set<Digest> trained_ids;
  for (const std::string_view name : {shared_model, std::string_view(model.name)}) {
    for (const Sample& sample :
         store.models.read_samples(name, &storage::SampleTable::list_samples)) {
      if (get_user_label(&sample)) trained_ids.insert(sample.id);
    }
  }
  const auto add = [&](const corpus::Location& location, std::optional<Label> label,
                       const Classification& result) {
    if (trained_ids.contains(result.id)) {
      visitor.skipped({location, "the model has learned it already"});
    } else {
      card.add_result(
          {result.id, result.message_id, label.value(), result.posterior, to_string(location)},
          result.verdict);
    }
  };
  reader_options.purpose = corpus::Purpose::train;
  Classifier(store, classifier_config)
      .classify(sources, reader_options,
                {.model = request.model, .prior = card.get_prior(), .applies_rules = false},
                {add, visitor.skipped, visitor.progress});
  EvaluationReport report = card.make_report();
  report.warnings = model.warnings;
  return report;
}

}  // namespace hamlet::training
