#include "server/service/evaluation.hpp"

#include <algorithm>
#include <utility>

#include "classifier/model/personal.hpp"
#include "classifier/model/token_views.hpp"
#include "classifier/text/format.hpp"
#include "server/service/models.hpp"
#include "storage/error.hpp"

namespace hamlet::service {
namespace {

/// The top 2%, rounded up, holds nearly all wrong labels when 1% of labels are wrong.
std::size_t get_default_candidate_count(std::size_t messages) {
  return std::max<std::size_t>(20, (messages + 49) / 50);
}

void require_enough_samples(const ModelReport& model, const PerLabel<std::int64_t>& messages) {
  const std::int64_t ham = std::max(model.needs.ham, 1 - messages.ham);
  const std::int64_t spam = std::max(model.needs.spam, 1 - messages.spam);
  if (ham <= 0 && spam <= 0) return;
  throw Error(ErrorCode::model_not_ready,
              format_text("The model {} has too few samples to be evaluated. Train it on {}.",
                          model.name, describe_needs({ham, spam})));
}

}  // namespace

Scorecard::Scorecard(const ClassifierConfig& classifier_config, const EvaluationRequest& request)
    : candidate_count_(request.mislabelled) {
  if (const bool is_share = request.false_positive_rate >= 0 && request.false_positive_rate < 1;
      !is_share) {
    throw Error(ErrorCode::invalid_argument,
                "`ham_lost` is a share, so it must be at least 0 and below 1, such as 0.001.");
  }
  report_.model = request.model.str();
  report_.prior = classifier_config.resolve_prior(request.prior);
  report_.cutoffs = classifier_config.cutoffs;
  report_.max_false_positive_rate = request.false_positive_rate;
}

void Scorecard::add_result(MislabelCandidate candidate, Verdict verdict) {
  ++report_.messages[candidate.label];
  if ((candidate.posterior.probability > get_prior()) == (candidate.label == Label::ham))
    ++report_.contradicted_count;
  trials_.push_back({candidate.label, candidate.posterior.log_odds, verdict});
  candidates_.push_back(std::move(candidate));
}

EvaluationReport Scorecard::make_report() const {
  EvaluationReport report = report_;
  if (report.messages.ham == 0 || report.messages.spam == 0) {
    throw Error(
        ErrorCode::model_not_ready,
        format_text("The corpus must hold both labels, but has {} ham and {} spam to classify.",
                    report.messages.ham, report.messages.spam));
  }
  report.evaluation = evaluate(trials_, report.prior);
  report.recommended_cutoff =
      find_cutoff(trials_, report.max_false_positive_rate, report.cutoffs.ham);
  const std::size_t count = candidate_count_.value_or(get_default_candidate_count(trials_.size()));
  for (const std::size_t at : find_mislabel_candidates(trials_, count)) {
    report.likely_mislabelled.push_back(candidates_[at]);
  }
  return report;
}

EvaluationReport evaluate_model(Store& store, const ClassifierConfig& classifier_config,
                                const EvaluationRequest& request) {
  Scorecard card(classifier_config, request);
  const ModelReport model = describe_model(store, request.model);
  store.models.for_each_sample(model.name, [&](const Sample& sample, ModelView view) {
    if (!get_user_label(&sample)) return;
    const Features mail{.tokens = sample.tokens};
    view.frequencies = leave_out(std::move(view.frequencies), sample.label);
    if (!request.model.is_shared()) {
      view = combine_models(store.models.look_up(shared_model, mail.tokens).value(),
                            std::move(view), mail);
    }
    const Posterior posterior = compute_posterior(
        card.get_prior(), score_message(mail, view, ScoringMode::tempered).evidence);
    card.add_result(
        {sample.id, sample.message_id, sample.label, posterior, sample.location, sample.date},
        view.metadata.can_classify()
            ? apply_cutoffs(posterior.probability, classifier_config.cutoffs)
            : Verdict::unsure);
  });
  require_enough_samples(model, card.get_message_counts());
  EvaluationReport report = card.make_report();
  report.warnings = model.warnings;
  return report;
}

}  // namespace hamlet::service
