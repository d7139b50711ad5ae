#include "classifier/model/calibration.hpp"

#include <random>

#include <doctest/doctest.h>

namespace hamlet {
namespace {

/// Normal scores about -1 and +1, for which the true slope is 2 / variance.
std::vector<LeaveOneOutScore> generate_scores(PerLabel<int> sizes, double wrong_labels = 0) {
  std::mt19937 random(1);
  std::normal_distribution<double> noise;
  std::bernoulli_distribution is_wrong(wrong_labels);
  std::vector<LeaveOneOutScore> sample;
  for (const Label label : both_labels) {
    for (int i = 0; i < sizes[label]; ++i) {
      const double centre = (label == Label::spam) != is_wrong(random) ? 1 : -1;
      sample.push_back({label, {centre + 2 * noise(random), centre + noise(random)}});
    }
  }
  return sample;
}

TEST_CASE("fit_calibration: finds the true slopes whatever the mix of labels") {
  for (const PerLabel<int> sizes : {PerLabel<int>{4000, 4000}, {8000, 1000}, {2000, 6000}}) {
    const Calibration fit = fit_calibration(generate_scores(sizes, 0.01));
    CHECK(fit.slopes[0] == doctest::Approx(0.5).epsilon(0.1));
    CHECK(fit.slopes[1] == doctest::Approx(2).epsilon(0.1));
    CHECK(std::abs(fit.intercept) < 0.2);
  }
}

TEST_CASE("fit_calibration: finds the true slopes and the noise rate with many wrong labels") {
  const Calibration fit = fit_calibration(generate_scores({8000, 8000}, 0.1));
  CHECK(fit.slopes[1] == doctest::Approx(2).epsilon(0.15));
  CHECK(std::abs(fit.label_noise.ham - 0.1) < 0.025);
  CHECK(std::abs(fit.label_noise.spam - 0.1) < 0.025);
}

TEST_CASE("fit_calibration: lowers the intercept if there is little ham") {
  CHECK(fit_calibration(generate_scores({.ham = 50, .spam = 1000})).intercept < -1);
}

TEST_CASE("fit_calibration: corrections and pseudo-labels hardly change the imbalance offset") {
  const auto fit_intercept = [](PerLabel<int> sizes, Label changed, LabelSource source, int count) {
    std::vector<LeaveOneOutScore> sample = generate_scores(sizes);
    for (LeaveOneOutScore& score : sample) {
      if (score.label == changed && count-- > 0) score.source = source;
    }
    return fit_calibration(sample).intercept;
  };
  const double uploaded = fit_calibration(generate_scores({50, 1000})).intercept;
  CHECK(std::abs(fit_intercept({50, 1000}, Label::spam, LabelSource::correction, 400) - uploaded) <
        0.1);
  CHECK(fit_intercept({250, 1000}, Label::ham, LabelSource::pseudo, 200) < -1);
  // Reports alone are no imbalance.
  CHECK(fit_intercept({50, 1000}, Label::spam, LabelSource::correction, 950) > -0.5);
}

TEST_CASE("fit_calibration: slopes stay positive even if the labels are swapped") {
  const Calibration fit = fit_calibration(generate_scores({500, 500}, 1));
  CHECK(fit.slopes[0] > 0);
  CHECK(fit.slopes[1] > 0);
}

TEST_CASE("parse_calibration: reads back to_string exactly") {
  const Calibration fit = fit_calibration(generate_scores({50, 50}));
  CHECK(parse_calibration(to_string(fit)) == fit);
  CHECK_FALSE(parse_calibration("1 2"));
}

}  // namespace
}  // namespace hamlet
