#pragma once

#include <span>
#include <vector>

namespace hamlet {

/// Bayes' theorem over any number of hypotheses, in logarithms throughout, so that no amount of
/// evidence underflows:
///
///     P(h | e) = P(h) P(e | h) / sum over all h' of P(h') P(e | h')
///
/// Neither argument need be normalised. The result can be the prior of the next piece of evidence.
std::vector<double> compute_log_posteriors(std::span<const double> log_priors,
                                           std::span<const double> log_likelihoods);

}  // namespace hamlet
