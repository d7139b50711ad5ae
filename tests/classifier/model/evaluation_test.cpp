#include "classifier/model/evaluation.hpp"

#include <doctest/doctest.h>

namespace hamlet {
namespace {

using doctest::Approx;

std::vector<Trial> make_trials(std::initializer_list<double> ham,
                               std::initializer_list<double> spam) {
  std::vector<Trial> trials;
  for (const Label label : both_labels) {
    for (const double log_odds : label == Label::ham ? ham : spam) {
      trials.push_back(
          {label, log_odds, apply_cutoffs(compute_posterior(0.5, log_odds).probability, {})});
    }
  }
  return trials;
}

TEST_CASE("evaluate: matches an example computed manually") {
  const auto trials = make_trials({-30, -5, 0, 4}, {0, 5, 6, 7, 30});
  const Evaluation result = evaluate(trials, 0.5);
  CHECK(result.roca_error == Approx(1.5 / 20));  // One pair is wrong and one is tied.
  CHECK(result.false_positive_rate.count == 1);
  CHECK(result.false_positive_rate.low == Approx(0.0456).epsilon(1e-3));
  CHECK(result.false_positive_rate.high == Approx(0.6994).epsilon(1e-3));
  CHECK(result.false_negative_rate.share == Approx(0.2));
  CHECK(result.unsure.count == 2);
  CHECK(result.precision.front().precision == Approx(0.008 / (0.008 + 0.99 * 0.25)));
  CHECK(result.histogram.front().messages.ham == 1);
  CHECK(result.histogram.back().messages.spam == 1);

  CHECK(find_mislabel_candidates(trials, 1) == std::vector<std::size_t>{3});
}

TEST_CASE("find_cutoff: meets the false positive rate with a valid cut-off and needs enough ham") {
  const auto trials = make_trials({-30, -5, 0, 4}, {0, 5, 6, 7, 30});
  CHECK(find_cutoff(trials, 0.3, 0.2)->cutoff == 0.51);
  CHECK(find_cutoff(trials, 0.3, 0.2)->false_positive_rate == 0.25);
  CHECK(find_cutoff(trials, 0.6, 0.2)->cutoff == 0.21);
  CHECK_FALSE(find_cutoff(trials, 0.2, 0.2));
  CHECK_FALSE(find_cutoff(trials, 0, 0.2));
  CHECK_FALSE(find_cutoff(make_trials({50, 60}, {70}), 0.5, 0.2));
}

TEST_CASE("evaluate: the calibration error is the gap between probabilities and outcomes") {
  CHECK(evaluate(make_trials({0, 0}, {0, 0}), 0.5).calibration_error == Approx(0));
  CHECK(evaluate(make_trials({40, -40}, {40, 40}), 0.5).calibration_error == Approx(0.25));
}

}  // namespace
}  // namespace hamlet
