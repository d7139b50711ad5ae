#include "server/training/self_training.hpp"

#include <cmath>
#include <map>
#include <ranges>
#include <utility>

#include "classifier/model/hyperparameters.hpp"
#include "classifier/model/personal.hpp"

namespace hamlet::training {
namespace {

using service::Classifier;
using service::ModelName;

/// Returns the recent verdicts `label` that the model still gives, the least confident first. Those
/// are the most informative.
std::multimap<double, Features> rank_candidates(Store& store, const Classifier& classifier,
                                                const ModelName& model, const Sample& correction,
                                                Label label) {
  std::multimap<double, Features> candidates;
  for (Features& mail :
       store.verdict_log.list_unlabelled(model.str(), label, hyperparameters.candidate_window)) {
    const bool is_correction =
        mail.id == correction.id ||
        (!mail.message_id.empty() && mail.message_id == correction.message_id);
    if (is_correction) continue;
    // Score and store it without the sender override, so that a pseudo-label cannot create one.
    const SenderKind sender = std::exchange(mail.sender, SenderKind::none);
    const service::Classification result = classifier.score_features(mail, {.model = model});
    if (result.verdict != to_verdict(label)) continue;
    if (!model.is_shared() && sender != SenderKind::none) mail.tokens.erase(mail.tokens.begin());
    candidates.emplace(std::abs(result.posterior.log_odds), std::move(mail));
  }
  return candidates;
}

void plan_evictions(Store& store, const ModelName& model, Label label, std::int64_t added_count,
                    std::vector<Mutation>& mutations) {
  const std::optional<ModelSummary> summary = store.models.find_summary(model.str());
  const std::int64_t stored_count = summary ? summary->metadata.pseudo_label_counts[label] : 0;
  const std::int64_t excess = stored_count + added_count - hyperparameters.max_pseudo_labels;
  if (excess <= 0) return;
  const auto list_oldest = [&](storage::SampleTable& samples) {
    return samples.list_oldest_pseudo_labels(label, excess);
  };
  for (const Sample& sample : store.models.read_samples(model.str(), list_oldest)) {
    mutations.emplace_back(DeletePseudoLabel{sample.id});
  }
}

}  // namespace

bool is_misclassified(const Classifier& classifier, const ModelName& model, const Features& mail,
                      Label label) {
  const service::Classification result = classifier.score_features(mail, {.model = model});
  return result.is_ready() && !result.reason &&
         (result.verdict == Verdict::spam) != (label == Label::spam);
}

std::vector<Mutation> plan_pseudo_labels(Store& store, const Classifier& classifier,
                                         const ModelName& model, const Sample& correction) {
  std::vector<Mutation> mutations;
  const std::size_t max_count = classifier.get_config().max_pseudo_labels;
  if (max_count == 0) return mutations;
  if (store.models.find_user_label(model.str(), correction.id) == correction.label)
    return mutations;
  for (const Label label : both_labels) {
    // After a false positive, the other spam verdicts may be false positives too.
    if (label == Label::spam && correction.label == Label::ham) continue;
    const double share = label == Label::ham ? hyperparameters.pseudo_ham_share : 1;
    const auto count = static_cast<std::int64_t>(std::ceil(share * static_cast<double>(max_count)));
    auto candidates = rank_candidates(store, classifier, model, correction, label);
    plan_evictions(store, model, label, std::min(count, std::ssize(candidates)), mutations);
    for (Features& mail : candidates | std::views::values | std::views::take(count)) {
      Sample sample = make_sample(store, model, std::move(mail), label);
      sample.source = LabelSource::pseudo;
      sample.parent_id = correction.id;
      mutations.emplace_back(AddPseudoLabel{std::move(sample)});
    }
  }
  return mutations;
}

Sample make_sample(Store& store, const ModelName& model, Features mail, Label label) {
  if (!model.is_shared() && label == Label::spam &&
      !should_override_sender(mail, store.models.look_up(shared_model, mail.tokens).value())) {
    mail.tokens.erase(mail.tokens.begin());
  }
  return {.id = mail.id,
          .label = label,
          .domain = mail.domain,
          .date = mail.date,
          .message_id = std::move(mail.message_id),
          .tokens = std::move(mail.tokens)};
}

}  // namespace hamlet::training
