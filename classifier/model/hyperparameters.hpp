#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "classifier/label.hpp"

namespace hamlet {

/// Every tuning constant of the model and its training. docs/model.md has the formulas, and
/// docs/accuracy.md what each special case gains.
struct Hyperparameters {
  /// A model gives no verdict until users have labelled this many samples of each label.
  std::int64_t min_samples = 10;

  // scoring.cpp
  double alpha = 0.05;
  double correlation_exponent = -0.25;
  double length_offset = 10;
  double length_exponent = -0.75;

  // token_views.cpp. Lengths are in body tokens, of which a word gives about two.
  std::array<std::size_t, 4> prefix_lengths{48, 96, 192, 384};
  std::size_t min_body_to_prefix_ratio = 3;
  double prefix_ham_penalty = 600;  ///< Divided by the number of ham samples.
  double prefix_penalty = 12;       ///< Falls to 0 as the body reaches `padding_length`.
  double padding_length = 1500;
  double padding_evidence = -15;         ///< A score this low counts as a whole `padding_length`.
  double sender_override_evidence = 10;  ///< Past the cut-offs at any likely prior.

  // domain_weights.cpp
  std::int64_t min_domain_samples = 10;  ///< For a domain to count as having a label.
  double min_matched_share = 0.1;        ///< Below it, a model has a warning.
  double max_unmatched_ratio = 0.3;
  std::int64_t max_calibration_samples = 1000;  ///< For each label.

  // calibration.cpp. Precisions are of Gaussian priors.
  double mean_slope_precision = 1.15;
  double slope_difference_precision = 0.1;
  double intercept_precision = 3;
  double slope_relaxation = 0.1;  ///< For each pseudo-label, as is the next.
  double intercept_relaxation = 0.02;
  double low_matched_share = 0.2;  ///< Below it, the intercept's precision falls with its square.
  double max_balance_factor = 3;
  double spam_correction_weight = 0.5;
  double min_slope = 0.1;
  double min_label_noise = 0.01;
  double max_label_noise = 0.3;
  double max_opposed_share = 0.25;
  double max_spam_per_ham = 6;  ///< Past it, the intercept is lowered.
  double imbalance_exponent = 4;
  double pseudo_ham_weight = 0.2;  ///< In the imbalance.

  // drift.cpp
  std::int64_t drift_window = 100;  ///< In messages.
  std::int64_t min_drift_messages = 10;
  double min_known_share = 0.1;
  double confirming_known_share = 0.2;
  std::int64_t confirmation_seconds = 30 * 24 * 3600;

  // server/training/self_training.cpp.
  std::int64_t candidate_window = 100;  ///< In verdicts of each label.
  double pseudo_ham_share = 0.5;  ///< Of the option --provisional, which gives the number of spam.
  std::int64_t max_pseudo_labels = 2000;  ///< Of each label.

  // server/training/calibration_update.cpp
  std::int64_t samples_per_change = 10;  ///< A calibration tolerates one change in so many samples.
  std::int64_t max_uncalibrated_changes = 2000;
  std::int64_t unmatched_update_factor = 20;

  // server/service/warnings.cpp
  /// The most samples of the other label for each of this one. Ham is the more varied.
  PerLabel<std::int64_t> max_imbalance{.ham = 4, .spam = 8};
  double min_reported_noise = 0.02;
  double min_reported_wrong_labels = 5;
};

inline constexpr Hyperparameters hyperparameters;

}  // namespace hamlet
