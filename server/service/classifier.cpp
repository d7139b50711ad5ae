#include "server/service/classifier.hpp"

#include <ctime>
#include <utility>

#include "classifier/model/drift.hpp"
#include "classifier/model/personal.hpp"
#include "classifier/model/token_views.hpp"
#include "classifier/text/format.hpp"
#include "server/common/log.hpp"
#include "server/service/parallel_read.hpp"
#include "server/service/warnings.hpp"

namespace hamlet::service {
namespace {

constexpr std::size_t max_fast_bytes = 128 * 1024;

bool is_probability(double value) { return value > 0 && value < 1; }

std::optional<Label> try_find_user_label(Store& store, const ModelName& model, const Digest& id) {
  try {
    return store.models.find_user_label(model.str(), id);
  } catch (const Error&) {
    return std::nullopt;  // A verdict must not fail because the database does.
  }
}

}  // namespace

void ClassifierConfig::validate() const {
  resolve_prior(std::nullopt);
  const auto [ham, spam] = cutoffs;
  if (!is_probability(ham) || !is_probability(spam) || ham >= spam) {
    throw Error(ErrorCode::invalid_argument,
                format_text("The cut-offs must be above 0 and below 1, with ham's below spam's, "
                            "not {} and {}.",
                            ham, spam));
  }
}

double ClassifierConfig::resolve_prior(std::optional<double> requested) const {
  const double value = requested.value_or(prior);
  if (is_probability(value)) return value;
  throw Error(ErrorCode::invalid_argument,
              format_text("`prior` is the share of mail that is spam, so it must be above 0 and "
                          "below 1, such as 0.1, not {}.",
                          value));
}

Classifier::Classifier(Store& store, const ClassifierConfig& config, Listener listener)
    : store_(store), config_(config), listener_(std::move(listener)) {
  config.validate();
}

Classification Classifier::classify(std::string_view mail, const ClassifyOptions& options) const {
  const bool is_traffic = !options.explain && !options.dry_run;
  Features features = tokenize_message(mail, store_.database.get_seed(),
                                       options.explain ? TokenNaming::on : TokenNaming::off);
  const ResolvedModel model = resolve_model(options.model, features);
  Classification result = score_with_model(features, model, options);
  check_drift(features, model, is_traffic, result);
  if (options.applies_rules) {
    result.rule = store_.senders.find_rule(options.model.str(), features.summary);
  }
  if (result.rule) {
    result.verdict = to_verdict(result.rule->verdict.value());
    result.reason.reset();
  }
  if (is_traffic) {
    store_.verdict_log.add_verdict({std::move(features), std::time(nullptr), options.model.str(),
                                    result.model, result.verdict, result.posterior.log_odds,
                                    result.rule.has_value()});
  }
  if (listener_) listener_(result);
  return result;
}

void Classifier::classify(std::span<const corpus::Source> sources,
                          const corpus::Options& reader_options, const ClassifyOptions& options,
                          const VerdictVisitor& visitor) const {
  config_.resolve_prior(options.prior);
  ClassifyOptions dry_options = options;
  dry_options.dry_run = true;
  const auto classify_message = [&](corpus::Message& message) -> OrderedStep {
    return [&visitor, location = std::move(message.location), label = message.label,
            result = classify(message.mail, dry_options)] {
      visitor.classified(location, label, result);
    };
  };
  read_in_parallel(sources, reader_options, config_.threads,
                   {classify_message, visitor.skipped, visitor.progress});
}

Classification Classifier::score_features(const Features& mail,
                                          const ClassifyOptions& options) const {
  return score_with_model(mail, resolve_model(options.model, mail), options);
}

bool Classifier::is_fast(std::size_t mail_bytes, const ClassifyOptions& options) const {
  return mail_bytes <= max_fast_bytes && !options.explain &&
         store_.models.is_in_memory(shared_model) &&
         (options.model.is_shared() || store_.models.is_in_memory(options.model.str()));
}

Classifier::ResolvedModel Classifier::resolve_model(const ModelName& model,
                                                    const Features& mail) const {
  ModelView shared = store_.models.look_up(shared_model, mail.tokens).value();
  std::optional<ModelView> user;
  try {
    if (!model.is_shared()) user = store_.models.look_up(model.str(), mail.tokens);
  } catch (const Error& error) {
    // Mail must keep flowing, and the reply names the model that answered.
    log::warning("model_unavailable", {{"model", model.str()}, {"cause", error.what()}});
  }
  if (!user) return {shared_model, shared_model, std::move(shared)};
  const std::string_view name = model.str();
  return {name, is_standalone(user->metadata, shared.metadata) ? name : shared_model,
          combine_models(std::move(shared), std::move(*user), mail)};
}

Classification Classifier::score_with_model(const Features& mail, const ResolvedModel& model,
                                            const ClassifyOptions& options) const {
  const double prior = config_.resolve_prior(options.prior);
  const ModelMetadata& metadata = model.view.metadata;
  const MessageScore score = score_message(mail, model.view, options.scoring);
  Classification result{.id = mail.id,
                        .message_id = mail.message_id,
                        .model = std::string(model.name),
                        .posterior = compute_posterior(prior, score.evidence),
                        .prior = prior,
                        .cutoffs = config_.cutoffs,
                        .needs = count_missing_samples(metadata.user_label_counts),
                        .limits = mail.limits};
  if (metadata.can_classify()) {
    result.verdict = apply_cutoffs(result.posterior.probability, config_.cutoffs);
  }
  if (metadata.has_unmatched_labels()) result.reason = Reason::domain_mismatch;
  if (options.explain) {
    result.explanation =
        explain_score(score, mail, model.view, options.scoring, prior, *options.explain);
    result.explanation->learned = try_find_user_label(store_, options.model, mail.id);
  }
  return result;
}

/// While the model does not fit its traffic, a spam verdict on mail to an unknown domain is unsure.
void Classifier::check_drift(const Features& mail, const ResolvedModel& model, bool is_traffic,
                             Classification& result) const {
  if (!model.view.metadata.can_classify()) return;
  const std::int64_t now = std::time(nullptr);
  const bool is_known = has_known_recipient(mail, model.view.frequencies);
  if (is_traffic) {
    store_.traffic.update_stats(
        model.base_name, [&](TrafficStats& stats) { stats.add_message(mail, is_known, now); });
  }
  if (result.verdict != Verdict::spam || is_known || model.view.sender_override) return;
  if (!find_drifted_domain(store_, model.base_name)) return;
  result.verdict = Verdict::unsure;
  result.reason = Reason::domain_mismatch;
}

}  // namespace hamlet::service
