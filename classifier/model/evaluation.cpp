#include "classifier/model/evaluation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace hamlet {
namespace {

constexpr int histogram_range = 20;  ///< Bins are one unit of log-odds wide, this far each way.

using SortedScores = PerLabel<std::vector<double>>;

SortedScores sort_scores(std::span<const Trial> trials) {
  SortedScores scores;
  for (const Trial& trial : trials) scores[trial.label].push_back(trial.log_odds);
  for (const Label label : both_labels) std::ranges::sort(scores[label]);
  return scores;
}

double compute_share_below(const std::vector<double>& sorted, double score) {
  return static_cast<double>(std::ranges::lower_bound(sorted, score) - sorted.begin()) /
         static_cast<double>(sorted.size());
}

double get_next_double(double score) { return std::nextafter(score, HUGE_VAL); }

double to_probability(double log_odds) { return compute_posterior(0.5, log_odds).probability; }

/// A tie counts as half an error.
double compute_roca_error(const SortedScores& scores) {
  double wrong = 0;
  for (const double spam : scores.spam) {
    wrong += 1 - (compute_share_below(scores.ham, spam) +
                  compute_share_below(scores.ham, get_next_double(spam))) /
                     2;
  }
  return wrong / static_cast<double>(scores.spam.size());
}

/// Over ten bins of equal width, after moving every score from `prior` to the true base rate.
double compute_calibration_error(const SortedScores& scores, double prior) {
  const auto total = static_cast<double>(scores.ham.size() + scores.spam.size());
  const double base_rate = static_cast<double>(scores.spam.size()) / total;
  std::array<double, 10> excess{};
  for (const Label label : both_labels) {
    for (const double score : scores[label]) {
      const double probability =
          compute_posterior(base_rate, score - to_log_odds(prior)).probability;
      const auto bin = static_cast<std::size_t>(probability * excess.size());
      excess[std::min(bin, excess.size() - 1)] += probability - (label == Label::spam ? 1 : 0);
    }
  }
  double error = 0;
  for (const double in_bin : excess) error += std::abs(in_bin) / total;
  return error;
}

Rate compute_rate(std::int64_t count, std::int64_t total) {
  constexpr double z = 1.959964;
  const auto n = static_cast<double>(total);
  const double share = static_cast<double>(count) / n;
  const double centre = (share + z * z / (2 * n)) / (1 + z * z / n);
  const double half_width =
      z * std::sqrt(share * (1 - share) / n + z * z / (4 * n * n)) / (1 + z * z / n);
  return {count, total, share, std::clamp(centre - half_width, 0.0, share),
          std::clamp(centre + half_width, share, 1.0)};
}

std::vector<HistogramBin> build_histogram(std::span<const Trial> trials) {
  std::vector<HistogramBin> bins;
  for (int from = -histogram_range; from < histogram_range; ++from) {
    bins.push_back({static_cast<double>(from), from + 1.0, {}});
  }
  for (const Trial& trial : trials) {
    const double bin = std::clamp(trial.log_odds + histogram_range, 0.0, 2.0 * histogram_range - 1);
    ++bins[static_cast<std::size_t>(bin)].messages[trial.label];
  }
  return bins;
}

RocPoint compute_roc_point(const SortedScores& scores, double log_odds) {
  return {.log_odds = log_odds,
          .cutoff = to_probability(log_odds),
          .false_positive_rate = 1 - compute_share_below(scores.ham, log_odds),
          .false_negative_rate = compute_share_below(scores.spam, log_odds)};
}

/// Bayes' theorem again: P(spam | classified as spam).
double compute_precision(double base_rate, double false_negative_rate, double false_positive_rate) {
  const double caught = base_rate * (1 - false_negative_rate);
  return caught == 0 ? 0 : caught / (caught + (1 - base_rate) * false_positive_rate);
}

}  // namespace

Evaluation evaluate(std::span<const Trial> trials, double prior) {
  const SortedScores scores = sort_scores(trials);
  PerLabel<std::int64_t> spam_verdicts;
  std::int64_t unsure = 0;
  for (const Trial& trial : trials) {
    spam_verdicts[trial.label] += trial.verdict == Verdict::spam ? 1 : 0;
    unsure += trial.verdict == Verdict::unsure ? 1 : 0;
  }

  Evaluation result;
  result.roca_error = compute_roca_error(scores);
  result.calibration_error = compute_calibration_error(scores, prior);
  result.false_positive_rate = compute_rate(spam_verdicts.ham, std::ssize(scores.ham));
  result.false_negative_rate =
      compute_rate(std::ssize(scores.spam) - spam_verdicts.spam, std::ssize(scores.spam));
  result.unsure = compute_rate(unsure, std::ssize(trials));
  result.histogram = build_histogram(trials);
  for (int halves = -2 * histogram_range; halves <= 2 * histogram_range; ++halves) {
    result.roc_curve.push_back(compute_roc_point(scores, halves / 2.0));
  }
  for (const double base_rate : {0.01, 0.10, 0.50, 0.90}) {
    result.precision.push_back({base_rate,
                                compute_precision(base_rate, result.false_negative_rate.share,
                                                  result.false_positive_rate.share),
                                compute_precision(base_rate, result.false_negative_rate.high,
                                                  result.false_positive_rate.high)});
  }
  return result;
}

std::optional<RocPoint> find_cutoff(std::span<const Trial> trials, double share,
                                    double ham_cutoff) {
  const SortedScores scores = sort_scores(trials);
  if (std::ssize(scores.ham) < get_min_ham_count(share)) return std::nullopt;
  const auto max_false_positives =
      static_cast<std::size_t>(share * static_cast<double>(scores.ham.size()));
  const double last_kept =
      std::max(scores.ham[scores.ham.size() - 1 - max_false_positives], to_log_odds(ham_cutoff));
  // The fewest digits that fall between these two, well clear of any rounding error.
  const double lowest = to_probability(last_kept + 0.001);
  const double highest = to_probability(last_kept + 0.1);
  for (int digits = 1; digits <= 12; ++digits) {
    const double scale = std::pow(10, digits);
    const double cutoff = std::ceil(lowest * scale) / scale;
    if (cutoff >= highest) continue;
    RocPoint found = compute_roc_point(scores, to_log_odds(cutoff));
    found.cutoff = cutoff;
    return found;
  }
  return std::nullopt;
}

std::int64_t get_min_ham_count(double share) {
  return share > 0 ? static_cast<std::int64_t>(std::ceil(std::min(1 / share, 1e15))) : 1000;
}

std::vector<std::size_t> find_mislabel_candidates(std::span<const Trial> trials,
                                                  std::size_t count) {
  const auto support = [&](std::size_t i) {
    return std::pair(trials[i].label == Label::spam ? trials[i].log_odds : -trials[i].log_odds, i);
  };
  std::vector<std::size_t> positions(trials.size());
  std::ranges::iota(positions, 0);
  std::ranges::sort(positions, {}, support);
  positions.resize(std::min(count, positions.size()));
  return positions;
}

}  // namespace hamlet
