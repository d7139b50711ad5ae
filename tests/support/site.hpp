#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "classifier/model/evaluation.hpp"
#include "server/training/trainer.hpp"
#include "tests/support/files.hpp"

namespace hamlet::test {

struct Example {
  Label label = Label::ham;
  std::string mail;
};

using Examples = std::vector<Example>;

/// The service in this process, with default settings, on a database of its own.
class Site {
 public:
  explicit Site(std::span<const Example> uploaded = {}, Residency residency = Residency::following)
      : store({.location = get_location(), .create = true, .residency = residency}) {
    if (!uploaded.empty()) upload_corpus(uploaded);
  }

  std::string get_location() const { return directory_ / "hamlet.db"; }

  /// Returns the id of the training, or 0. So does train_message().
  std::int64_t upload_corpus(std::span<const Example> examples,
                             std::string_view model = shared_model) const {
    std::vector<corpus::Source> sources;
    for (const auto& [label, mail] : examples) {
      sources.push_back({std::string_view(mail), "message/rfc822", label});
    }
    return trainer
        .train_corpus(sources, training::TrainingReport::Action::learn,
                      {service::ModelName(model), {"http"}})
        .training_id.value_or(0);
  }

  std::int64_t train_message(const Example& example, std::string_view model = shared_model) const {
    return trainer.train_message(example.mail, example.label, {service::ModelName(model), {"http"}})
        .training_id.value_or(0);
  }

  /// Classifies it as traffic.
  Verdict deliver_message(const Example& example, std::string_view model = shared_model) const {
    return classifier.classify(example.mail, {.model = service::ModelName(model)}).verdict;
  }

  /// This and the next two are dry runs.
  Trial score_message(const Example& example, std::string_view model = shared_model) const {
    const service::Classification result =
        classifier.classify(example.mail, {.model = service::ModelName(model), .dry_run = true});
    return {example.label, result.posterior.log_odds, result.verdict};
  }

  Evaluation evaluate_examples(std::span<const Example> examples) const {
    std::vector<Trial> trials;
    for (const Example& example : examples) trials.push_back(score_message(example));
    return evaluate(trials, default_prior);
  }

  double measure_spam_percent(std::span<const Example> examples,
                              std::string_view model = shared_model) const {
    const auto spam_count = std::ranges::count_if(examples, [&](const Example& example) {
      return score_message(example, model).verdict == Verdict::spam;
    });
    return 100 * static_cast<double>(spam_count) / static_cast<double>(examples.size());
  }

  /// Returns the kinds of the shared model's warnings, between spaces.
  std::string get_warning_kinds() {
    std::string kinds;
    for (const auto& warning : service::list_warnings(store, shared_model)) {
      kinds += (kinds.empty() ? "" : " ") + warning.kind;
    }
    return kinds;
  }

  ModelSummary get_summary() { return store.models.find_summary(shared_model).value(); }

 private:
  TemporaryDirectory directory_;

 public:
  Store store;
  service::Classifier classifier{store, {}};
  training::Trainer trainer{store};
};

}  // namespace hamlet::test
