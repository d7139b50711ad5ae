#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "classifier/label.hpp"
#include "classifier/model/verdict.hpp"

namespace hamlet {

/// A message of known label, classified by a model that was not trained on it.
struct Trial {
  Label label = Label::ham;
  double log_odds = 0;
  Verdict verdict = Verdict::unsure;
};

/// `count` of `total`, with the share's 95% Wilson interval.
struct Rate {
  std::int64_t count = 0;
  std::int64_t total = 0;
  double share = 0;
  double low = 0;
  double high = 1;
};

struct HistogramBin {
  double from = 0;  ///< Log-odds. The first and last bins also take everything beyond them.
  double to = 0;
  PerLabel<std::int64_t> messages;
};

/// The error rates with the spam cut-off at `log_odds`.
struct RocPoint {
  double log_odds = 0;
  double cutoff = 0;  ///< The same as a probability.
  double false_positive_rate = 0;
  double false_negative_rate = 0;
};

/// The share of spam verdicts that would be correct if `base_rate` of all mail were spam.
struct Precision {
  double base_rate = 0;
  double precision = 0;
  double lower_bound = 0;  ///< With both error rates at the top of their intervals.
};

struct Evaluation {
  double roca_error = 0;  ///< 1-ROCA: the share of (ham, spam) pairs ranked in the wrong order.
  double calibration_error = 0;  ///< Expected calibration error, with the trials' own base rate.
  Rate false_positive_rate;      ///< Ham classified as spam.
  Rate false_negative_rate;      ///< Spam classified as ham or unsure.
  Rate unsure;
  std::vector<HistogramBin> histogram;
  std::vector<RocPoint> roc_curve;
  std::vector<Precision> precision;  ///< At base rates of 1%, 10%, 50% and 90%.
};

/// `trials` must have both labels, and have been classified with `prior`.
Evaluation evaluate(std::span<const Trial> trials, double prior);

/// Returns the lowest round spam cut-off above `ham_cutoff` whose false positive rate is at most
/// `share`, or nullopt if there is none below 1, or less ham than get_min_ham_count().
std::optional<RocPoint> find_cutoff(std::span<const Trial> trials, double share, double ham_cutoff);

/// Returns how much ham it takes to show a false positive rate of at most `share`.
std::int64_t get_min_ham_count(double share);

/// Returns the indexes of the `count` trials whose scores most contradict their labels, worst
/// first.
std::vector<std::size_t> find_mislabel_candidates(std::span<const Trial> trials, std::size_t count);

}  // namespace hamlet
