// Multinomial naive Bayes over the set of tokens in a message. With n[c][w] the messages of label c
// that hold token w, T[c] the sum of those, and V the vocabulary:
//
//     P(w|c)   = (n[c][w] + alpha) / (T[c] + alpha * V)
//     weight   = (log P(w|spam) - log P(w|ham)) * polarity_weight * correlation_discount
//     score    = sum of weights * length_normalization      for the header and for the body
//     evidence = intercept + sum of slope * score
//
// In the textbook mode alpha is 1, every factor is 1 and the intercept is 0. The factors are
// there because tokens are not independent: a plain sum counts the same evidence many times over.

#include "classifier/model/scoring.hpp"

#include <cmath>

#include "classifier/model/hyperparameters.hpp"
#include "classifier/model/lookup_table.hpp"
#include "classifier/model/token_groups.hpp"

namespace hamlet {
namespace {

/// Laplace smoothing.
struct Smoothing {
  double alpha;
  LookupTable log_of_count;
};

const Smoothing textbook_smoothing{1,
                                   LookupTable([](double count) { return std::log(count + 1); })};
const Smoothing tempered_smoothing{hyperparameters.alpha, LookupTable([](double count) {
                                     return std::log(count + hyperparameters.alpha);
                                   })};

/// Near 0 for a token that is about as likely in both labels, so that many weak tokens cannot
/// outweigh a few strong ones.
double compute_polarity_weight(double given_spam, double given_ham) {
  const double polarity = (given_spam - given_ham) / (given_spam + given_ham);
  return (polarity * polarity) * (polarity * polarity);
}

/// Tokens with equal counts have mostly occurred together, in a footer or a mailing list's
/// header, so that n of them count as n^(3/4). Tokens seen once have the same counts by chance.
const LookupTable correlation_discount([](double tokens) {
  return std::pow(tokens, hyperparameters.correlation_exponent);
});

/// Makes a section's score grow much more slowly than its length.
double compute_length_normalization(std::size_t tokens) {
  return std::pow(static_cast<double>(tokens) + hyperparameters.length_offset,
                  hyperparameters.length_exponent);
}

/// The formula, for one model.
class Formula {
 public:
  Formula(ScoringMode mode, const Totals& totals)
      : is_tempered_(mode == ScoringMode::tempered),
        smoothing_(is_tempered_ ? tempered_smoothing : textbook_smoothing),
        ham_per_spam_(compute_denominator(totals, Label::ham) /
                      compute_denominator(totals, Label::spam)) {}

  /// Returns the weight of each token in `group`, which is 0 for an unknown token.
  double compute_weight(const TokenGroup& group) const {
    const auto [ham, spam] = group.get_counts();
    if (ham + spam == 0) return 0;
    const auto& [alpha, log_of_count] = smoothing_;
    const double log_ratio = log_of_count(spam) - log_of_count(ham) + log_ham_per_spam_;
    if (!is_tempered_) return log_ratio;
    return log_ratio * compute_polarity_weight((spam + alpha) * ham_per_spam_, ham + alpha) *
           correlation_discount(ham + spam > 1 ? group.size : 1);
  }

  PerSection<double> compute_normalizations(const PerSection<std::size_t>& lengths) const {
    if (!is_tempered_) return {1, 1};
    return {compute_length_normalization(lengths[0]), compute_length_normalization(lengths[1])};
  }

 private:
  /// Returns the denominator of P(w|c).
  double compute_denominator(const Totals& totals, Label label) const {
    return static_cast<double>(totals.tokens[label]) +
           smoothing_.alpha * static_cast<double>(totals.vocabulary);
  }

  bool is_tempered_;
  const Smoothing& smoothing_;
  double ham_per_spam_;
  double log_ham_per_spam_ = std::log(ham_per_spam_);
};

}  // namespace

PerSection<double> score_sections(std::span<const Token> tokens, const Frequencies& frequencies,
                                  ScoringMode mode) {
  const Formula formula(mode, frequencies.totals);
  const TokenGroups groups(tokens, frequencies.counts);
  PerSection<double> sums{};
  for (const TokenGroup& group : groups.get_groups()) {
    sums[group.get_section_index()] += group.size * formula.compute_weight(group);
  }
  const PerSection<double> normalizations = formula.compute_normalizations(groups.get_lengths());
  return {sums[0] * normalizations[0], sums[1] * normalizations[1]};
}

std::vector<double> compute_token_weights(std::span<const Token> tokens,
                                          const Frequencies& frequencies, ScoringMode mode,
                                          const Calibration& calibration) {
  const Formula formula(mode, frequencies.totals);
  const TokenGroups groups(tokens, frequencies.counts);
  const PerSection<double> normalizations = formula.compute_normalizations(groups.get_lengths());
  const PerSection<double> slopes = select_calibration(mode, calibration).slopes;
  std::vector<double> weights;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const TokenGroup& group = groups.find_group(tokens[i], frequencies.counts[i]);
    weights.push_back(formula.compute_weight(group) * normalizations[group.get_section_index()] *
                      slopes[group.get_section_index()]);
  }
  return weights;
}

}  // namespace hamlet
