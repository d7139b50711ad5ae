#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "classifier/label.hpp"
#include "classifier/tokens/token.hpp"

namespace hamlet {

/// Maps the sections' scores to log-odds that are accurate on the model's own mail. The default is
/// for a model with too few samples to fit.
struct Calibration {
  PerSection<double> slopes{1, 1};
  double intercept = 0;
  PerLabel<double> label_noise{};  ///< The estimated share of each label's samples that is wrong.
  /// DomainWeights::matched_share, or nullopt if the model was not ready at the fit.
  std::optional<double> matched_share{};

  double compute_evidence(const PerSection<double>& scores) const {
    return intercept + slopes[0] * scores[0] + slopes[1] * scores[1];
  }

  bool operator==(const Calibration&) const = default;
};

/// The score of a training sample under the model without that sample.
struct LeaveOneOutScore {
  Label label = Label::ham;
  PerSection<double> scores{};
  LabelSource source = LabelSource::user;
  double weight = 1;
};

/// Platt scaling with label noise. Both labels get equal total weight, so that the mix in training
/// does not act as a prior. `matched_share` is as in DomainWeights. Deterministic.
Calibration fit_calibration(std::span<const LeaveOneOutScore> scores, double matched_share = 1);

/// Returns a form for storage that parses back exactly.
std::string to_string(const Calibration& calibration);
std::optional<Calibration> parse_calibration(std::string_view text);

}  // namespace hamlet
