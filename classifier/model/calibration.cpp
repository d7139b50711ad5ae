// Logistic regression of the labels on the two section scores, with Gaussian priors. With z the
// evidence for a sample's label l, and noise[l] the chance that mail of the other kind gets label
// l:
//
//     P(l | scores) = noise[l] + (1 - noise[ham] - noise[spam]) * sigmoid(z)
//
// The fit alternates Newton's method for the coefficients with an EM step for the noise.

#include "classifier/model/calibration.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iterator>
#include <sstream>
#include <utility>
#include <vector>

#include "classifier/model/hyperparameters.hpp"
#include "classifier/text/format.hpp"

namespace hamlet {
namespace {

/// The header's slope, the body's slope and the intercept.
constexpr std::size_t dimension = section_count + 1;
using Vector = std::array<double, dimension>;
using Matrix = std::array<Vector, dimension>;

constexpr int max_em_steps = 40;
constexpr int max_newton_steps = 100;
constexpr double loss_tolerance = 1e-4;
constexpr double noise_tolerance = 1e-3;

double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/// Gauss-Jordan elimination, which needs no pivoting for a positive definite matrix.
Vector solve_system(Matrix matrix, Vector right) {
  for (std::size_t pivot = 0; pivot < dimension; ++pivot) {
    for (std::size_t row = 0; row < dimension; ++row) {
      if (row == pivot) continue;
      const double factor = matrix[row][pivot] / matrix[pivot][pivot];
      for (std::size_t i = 0; i < dimension; ++i) matrix[row][i] -= factor * matrix[pivot][i];
      right[row] -= factor * right[pivot];
    }
  }
  for (std::size_t row = 0; row < dimension; ++row) right[row] /= matrix[row][row];
  return right;
}

/// The total weight of the scores of each label and LabelSource.
class SourceWeights {
 public:
  explicit SourceWeights(std::span<const LeaveOneOutScore> scores) {
    for (const auto& score : scores)
      weights_[score.label].at(std::to_underlying(score.source)) += score.weight;
  }

  double get_weight(Label label, LabelSource source) const {
    return weights_[label].at(std::to_underlying(source));
  }
  double get_total(Label label) const {
    return std::ranges::fold_left(weights_[label], 0.0, std::plus{});
  }

 private:
  PerLabel<std::array<double, 3>> weights_;
};

/// The negative log posterior at one point, with its gradient and a positive definite Hessian.
struct Loss {
  double value = 0;
  Vector gradient{};
  Matrix hessian{};
  PerLabel<double> wrong_weight{};       ///< The expected weight of the wrong labels,
  PerLabel<double> wrong_user_weight{};  ///< and of those of LabelSource::user, before balancing.

  /// Adds a term that depends on the point only through its dot product with `features`.
  void add_term(const Vector& features, double term, double derivative, double second_derivative) {
    value += term;
    for (std::size_t i = 0; i < dimension; ++i) {
      gradient[i] += derivative * features[i];
      for (std::size_t j = 0; j < dimension; ++j) {
        hessian[i][j] += second_derivative * features[i] * features[j];
      }
    }
  }

  void add_prior(const Vector& point, const Vector& features, double mean, double precision) {
    const double deviation = dot(point, features) - mean;
    add_term(features, precision * deviation * deviation / 2, precision * deviation, precision);
  }
};

struct Objective {
  std::span<const LeaveOneOutScore> scores;
  PerLabel<double> balance;  ///< Scales the weights of each label.
  double slope_precision;
  double intercept_precision;
  PerLabel<double> noise{hyperparameters.min_label_noise, hyperparameters.min_label_noise};

  Loss compute_loss(const Vector& point) const {
    Loss loss;
    loss.add_prior(point, {0.5, 0.5, 0}, 1, slope_precision);
    loss.add_prior(point, {1, -1, 0}, 0, hyperparameters.slope_difference_precision);
    loss.add_prior(point, {0, 0, 1}, 0, intercept_precision);
    const double signal = 1 - noise.ham - noise.spam;
    for (const auto& [label, score_sections, source, unbalanced_weight] : scores) {
      const double weight = unbalanced_weight * balance[label];
      const double sign = label == Label::spam ? 1 : -1;
      const Vector features{sign * score_sections[0], sign * score_sections[1], sign};
      const double agreement = 1 / (1 + std::exp(-dot(point, features)));
      const double likelihood = noise[label] + signal * agreement;
      const double slope = weight * signal * agreement * (1 - agreement) / likelihood;
      loss.add_term(features, -weight * std::log(likelihood), -slope, slope * agreement);

      const double wrong_probability = noise[label] * (1 - agreement) / likelihood;
      loss.wrong_weight[label] += weight * wrong_probability;
      if (source == LabelSource::user)
        loss.wrong_user_weight[label] += unbalanced_weight * wrong_probability;
    }
    return loss;
  }

  /// Newton's method, with the step size halved whenever a step does not lower the loss.
  Loss minimize_loss(Vector& point) const {
    Loss loss = compute_loss(point);
    double step_size = 1;
    for (int step = 0; step < max_newton_steps; ++step) {
      const Vector direction = solve_system(loss.hessian, loss.gradient);
      if (step_size * dot(direction, loss.gradient) < loss_tolerance) break;
      Vector next;
      for (std::size_t i = 0; i < dimension; ++i) next[i] = point[i] - step_size * direction[i];
      if (const Loss next_loss = compute_loss(next); next_loss.value < loss.value) {
        point = next;
        loss = next_loss;
        step_size = 1;
      } else {
        step_size /= 2;
      }
    }
    return loss;
  }
};

/// A few ham cannot show how varied ham is, and unseen kinds score as spam. So past the tolerated
/// imbalance, the odds of spam are divided by a power of the excess.
double compute_imbalance_offset(const SourceWeights& weights) {
  using enum LabelSource;
  // Pseudo-labelled ham already scored as ham, so it adds little variety.
  const double ham = weights.get_weight(Label::ham, user) +
                     weights.get_weight(Label::ham, correction) +
                     hyperparameters.pseudo_ham_weight * weights.get_weight(Label::ham, pseudo);
  // Corrections at most double the spam, or else each false negative would cause more.
  const double user_spam = weights.get_weight(Label::spam, user);
  const double spam = user_spam + std::min(user_spam, weights.get_weight(Label::spam, correction));
  const double excess = spam / (ham * hyperparameters.max_spam_per_ham);
  return -hyperparameters.imbalance_exponent * std::log(std::max(1.0, excess));
}

/// With very many wrong labels the fit is flat, and explains them as overlap instead of noise. The
/// share of labels that the scores oppose is then the better estimate.
void correct_label_noise(std::span<const LeaveOneOutScore> scores, Calibration& calibration) {
  PerLabel<double> totals;
  PerLabel<double> opposed;
  for (const auto& [label, section_scores, source, weight] : scores) {
    if (source != LabelSource::user) continue;
    totals[label] += weight;
    const bool scores_as_spam = calibration.compute_evidence(section_scores) > 0;
    if (scores_as_spam != (label == Label::spam)) opposed[label] += weight;
  }
  if (opposed.ham + opposed.spam <= hyperparameters.max_opposed_share * (totals.ham + totals.spam))
    return;
  for (const Label label : both_labels) {
    calibration.label_noise[label] = opposed[label] / std::max(1.0, totals[label]);
  }
}

}  // namespace

Calibration fit_calibration(std::span<const LeaveOneOutScore> scores, double matched_share) {
  const Hyperparameters& h = hyperparameters;
  std::vector<LeaveOneOutScore> weighted_scores(std::from_range, scores);
  for (LeaveOneOutScore& score : weighted_scores) {
    // Reports select the spam that scores lowest, which would raise every score.
    if (score.label == Label::spam && score.source == LabelSource::correction) {
      score.weight *= h.spam_correction_weight;
    }
  }
  const SourceWeights weights(weighted_scores);
  const PerLabel<double> totals{weights.get_total(Label::ham), weights.get_total(Label::spam)};
  if (totals.ham < 2 || totals.spam < 2) return {};
  // Balancing must not make a few samples count as many.
  const double label_weight = std::min((totals.ham + totals.spam) / 2,
                                       h.max_balance_factor * std::min(totals.ham, totals.spam));
  const double pseudo_weight = weights.get_weight(Label::ham, LabelSource::pseudo) +
                               weights.get_weight(Label::spam, LabelSource::pseudo);
  // Unmatched samples of one label shift every score, and the intercept must be free to compensate.
  const double match = std::min(1.0, matched_share / h.low_matched_share);
  // Pseudo-labels all lie near a cut-off, where they say too little to overcome the priors.
  Objective objective{
      .scores = weighted_scores,
      .balance = {label_weight / totals.ham, label_weight / totals.spam},
      .slope_precision = h.mean_slope_precision / (1 + h.slope_relaxation * pseudo_weight),
      .intercept_precision =
          match * match * h.intercept_precision / (1 + h.intercept_relaxation * pseudo_weight)};

  Vector point{1, 1, 0};
  Calibration calibration;
  for (int step = 0; step < max_em_steps; ++step) {
    const Loss loss = objective.minimize_loss(point);
    double change = 0;
    for (const Label label : both_labels) {
      const double noise =
          std::clamp(loss.wrong_weight[label] / label_weight, h.min_label_noise, h.max_label_noise);
      change += std::abs(noise - std::exchange(objective.noise[label], noise));
      // Corrections are hard cases, and would look wrong more often than they are.
      calibration.label_noise[label] = loss.wrong_user_weight[label] /
                                       std::max(1.0, weights.get_weight(label, LabelSource::user));
    }
    if (change < noise_tolerance) break;
  }
  calibration.slopes = {std::max(point[0], h.min_slope), std::max(point[1], h.min_slope)};
  calibration.intercept = point[2];
  correct_label_noise(scores, calibration);
  calibration.intercept += compute_imbalance_offset(SourceWeights(scores));
  return calibration;
}

std::string to_string(const Calibration& calibration) {
  const auto& [slopes, intercept, noise, matched_share] = calibration;
  return format_text("{} {} {} {} {} {}", slopes[0], slopes[1], intercept, noise.ham, noise.spam,
                     matched_share.value_or(-1));
}

std::optional<Calibration> parse_calibration(std::string_view text) {
  std::istringstream stream{std::string(text)};
  std::vector<double> numbers(std::istream_iterator<double>(stream), {});
  if (numbers.size() == 3) numbers.insert(numbers.end(), {0, 0, 1});  // Formats 1 and 2.
  if (numbers.size() != 6 || !stream.eof()) return std::nullopt;
  return Calibration{{numbers[0], numbers[1]},
                     numbers[2],
                     {numbers[3], numbers[4]},
                     numbers[5] < 0 ? std::nullopt : std::optional(numbers[5])};
}

}  // namespace hamlet
