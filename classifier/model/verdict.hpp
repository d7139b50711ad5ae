#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "classifier/label.hpp"

namespace hamlet {

enum class Verdict : std::uint8_t { ham, unsure, spam };

std::string_view get_name(Verdict verdict);

constexpr Verdict to_verdict(Label label) {
  return label == Label::spam ? Verdict::spam : Verdict::ham;
}

/// The mix that people train on says little about their traffic, so it is not the prior.
inline constexpr double default_prior = 0.5;

/// Probabilities of spam. A false positive costs far more than a false negative.
struct Cutoffs {
  double ham = 0.20;   ///< At or below: ham.
  double spam = 0.98;  ///< At or above: spam.
};

/// Why a verdict is not the one that the probability and the cut-offs give.
enum class Reason : std::uint8_t { domain_mismatch };

std::string_view get_name(Reason reason);
std::optional<Reason> parse_reason(std::string_view name);

/// Returns how many more samples of each label a model needs before it gives verdicts.
PerLabel<std::int64_t> count_missing_samples(const PerLabel<std::int64_t>& messages);
bool is_ready(const PerLabel<std::int64_t>& messages);

/// log(p / (1 - p)), for p in (0, 1).
double to_log_odds(double probability);

struct Posterior {
  double log_odds = 0;
  double probability = 0;  ///< Of spam.
};

/// Bayes' theorem: the prior probability of spam, updated by a message's evidence.
Posterior compute_posterior(double prior, double evidence);

Verdict apply_cutoffs(double probability, const Cutoffs& cutoffs);

}  // namespace hamlet
