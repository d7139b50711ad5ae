#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "classifier/model/calibration.hpp"
#include "classifier/model/frequencies.hpp"
#include "classifier/tokens/token.hpp"

namespace hamlet {

enum class ScoringMode : std::uint8_t {
  tempered,  ///< Allows for tokens that are not independent, and is calibrated.
  textbook,  ///< Multinomial naive Bayes with Laplace smoothing, and nothing else.
};

/// Returns the evidence of the header and of the body, before calibration.
PerSection<double> score_sections(std::span<const Token> tokens, const Frequencies& frequencies,
                                  ScoringMode mode);

/// Returns what each token adds to the calibrated evidence, in the same order. The rest is the
/// intercept.
std::vector<double> compute_token_weights(std::span<const Token> tokens,
                                          const Frequencies& frequencies, ScoringMode mode,
                                          const Calibration& calibration);

inline Calibration select_calibration(ScoringMode mode, const Calibration& fitted) {
  return mode == ScoringMode::tempered ? fitted : Calibration{};
}

}  // namespace hamlet
