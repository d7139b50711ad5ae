#include "classifier/model/posterior.hpp"

#include <cmath>

#include <doctest/doctest.h>

#include "classifier/model/verdict.hpp"

namespace hamlet {
namespace {

using Numbers = std::vector<double>;

Numbers posteriors(Numbers priors, Numbers likelihoods) {
  for (double& p : priors) p = std::log(p);
  for (double& p : likelihoods) p = std::log(p);
  Numbers result = compute_log_posteriors(priors, likelihoods);
  for (double& p : result) p = std::exp(p);
  return result;
}

doctest::Approx make_approx(double value, double tolerance = 1e-12) {
  return doctest::Approx(value).epsilon(tolerance / 2);
}

TEST_CASE("compute_log_posteriors: a low base rate outweighs an accurate test") {
  CHECK(posteriors({0.002, 0.998}, {0.97, 0.01})[0] == make_approx(0.16275, 1e-5));
  CHECK(posteriors({1e-7, 1 - 1e-7}, {1, 1e-6})[0] == make_approx(0.0909, 1e-4));
}

TEST_CASE("compute_log_posteriors: one posterior is the next prior") {
  const Numbers once = posteriors({0.001, 0.999}, {0.99, 0.01});
  CHECK(once[0] == make_approx(0.09016, 1e-5));
  CHECK(posteriors(once, {0.99, 0.01})[0] == make_approx(0.9075, 1e-4));
}

TEST_CASE("compute_log_posteriors: evidence gives the same result step by step and at once") {
  const Numbers first = posteriors({0.5, 0.5}, {0.8, 0.6});
  const Numbers second = posteriors(first, {0.8, 0.6});
  CHECK(first[0] == make_approx(4.0 / 7));
  CHECK(second[0] == make_approx(16.0 / 25));
  CHECK(posteriors(second, {0.2, 0.4})[0] == make_approx(8.0 / 17));
  CHECK(posteriors({0.5, 0.5}, {0.8 * 0.8 * 0.2, 0.6 * 0.6 * 0.4})[0] == make_approx(8.0 / 17));
}

TEST_CASE("compute_log_posteriors: handles three hypotheses") {
  CHECK(posteriors({1, 1, 1}, {1.0 / 3, 2.0 / 3, 1})[2] == make_approx(0.5));
  const Numbers first = posteriors({0.6, 0.3, 0.1}, {0.75, 0.5, 0.25});
  CHECK(first[0] == make_approx(0.72));
  CHECK(first[1] == make_approx(0.24));
  CHECK(first[2] == make_approx(0.04));
  CHECK(posteriors(first, {0.25, 0.5, 0.75})[0] == make_approx(6.0 / 11));
}

TEST_CASE("compute_log_posteriors: overwhelming evidence neither underflows nor gives NaN") {
  for (const double evidence : {-1e7, 1e7}) {
    const Posterior posterior = compute_posterior(0.1, evidence);
    CHECK(posterior.log_odds == make_approx(evidence + std::log(1.0 / 9)));
    CHECK(posterior.probability == (evidence > 0 ? 1 : 0));
  }
}

}  // namespace
}  // namespace hamlet
