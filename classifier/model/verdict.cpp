#include "classifier/model/verdict.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "classifier/model/hyperparameters.hpp"
#include "classifier/model/posterior.hpp"

namespace hamlet {
namespace {

constexpr auto reason_names = std::to_array<std::string_view>({"domain_mismatch"});

}  // namespace

std::string_view get_name(Verdict verdict) {
  if (verdict == Verdict::unsure) return "unsure";
  return get_name(verdict == Verdict::spam ? Label::spam : Label::ham);
}

std::string_view get_name(Reason reason) { return reason_names.at(std::to_underlying(reason)); }

std::optional<Reason> parse_reason(std::string_view name) {
  const auto found = std::ranges::find(reason_names, name);
  if (found == reason_names.end()) return std::nullopt;
  return static_cast<Reason>(found - reason_names.begin());
}

PerLabel<std::int64_t> count_missing_samples(const PerLabel<std::int64_t>& messages) {
  return {.ham = std::max<std::int64_t>(0, hyperparameters.min_samples - messages.ham),
          .spam = std::max<std::int64_t>(0, hyperparameters.min_samples - messages.spam)};
}

bool is_ready(const PerLabel<std::int64_t>& messages) {
  return count_missing_samples(messages) == PerLabel<std::int64_t>{};
}

double to_log_odds(double probability) { return std::log(probability) - std::log1p(-probability); }

Posterior compute_posterior(double prior, double evidence) {
  const std::array ham_and_spam_priors{std::log1p(-prior), std::log(prior)};
  const std::array likelihoods{0.0, evidence};  // Only their ratio matters.
  const std::vector<double> posteriors = compute_log_posteriors(ham_and_spam_priors, likelihoods);
  return {.log_odds = posteriors[1] - posteriors[0], .probability = std::exp(posteriors[1])};
}

Verdict apply_cutoffs(double probability, const Cutoffs& cutoffs) {
  if (probability >= cutoffs.spam) return Verdict::spam;
  return probability <= cutoffs.ham ? Verdict::ham : Verdict::unsure;
}

}  // namespace hamlet
