#include "classifier/model/posterior.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace hamlet {

std::vector<double> compute_log_posteriors(std::span<const double> log_priors,
                                           std::span<const double> log_likelihoods) {
  std::vector<double> joint(log_priors.size());
  std::ranges::transform(log_priors, log_likelihoods, joint.begin(), std::plus{});

  // Measured from the largest term, the sum is at least 1 and nothing in it overflows.
  const double largest = std::ranges::max(joint);
  double sum = 0;
  for (const double term : joint) sum += std::exp(term - largest);
  for (double& term : joint) term = (term - largest) - std::log(sum);
  return joint;
}

}  // namespace hamlet
