#include "classifier/model/scoring.hpp"

#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <set>

#include <doctest/doctest.h>

#include "classifier/model/counts.hpp"
#include "classifier/tokens/tokenizer.hpp"

namespace hamlet {
namespace {

double compute_evidence(std::span<const Token> tokens, const Frequencies& frequencies,
                        ScoringMode mode, const Calibration& calibration) {
  return select_calibration(mode, calibration)
      .compute_evidence(score_sections(tokens, frequencies, mode));
}

/// Words from two vocabularies that overlap.
std::string generate_text(Label label, int length, std::mt19937& random) {
  std::string text = "Subject: s" + std::to_string(random() % 5) + "\n\n";
  for (int i = 0; i < length; ++i) {
    text += "w" + std::to_string(random() % 60 + (label == Label::spam ? 30 : 0)) + ' ';
  }
  return text;
}

/// Multinomial naive Bayes from the book, over strings, sharing no code with the product.
class Reference {
 public:
  void add_sample(Label label, const std::vector<std::string>& words) {
    for (const std::string& word : words) ++counts_[word][label];
  }

  long double compute_log_odds(const std::vector<std::string>& words) const {
    return compute_log_likelihood(Label::spam, words) - compute_log_likelihood(Label::ham, words);
  }

 private:
  long double compute_log_likelihood(Label label, const std::vector<std::string>& words) const {
    long double smoothed_total = 0;
    for (const auto& [word, count] : counts_) smoothed_total += count[label] + 1;
    long double sum = 0;
    for (const std::string& word : words) {
      if (counts_.contains(word)) sum += std::log((counts_.at(word)[label] + 1) / smoothed_total);
    }
    return sum;
  }

  std::map<std::string, PerLabel<long double>> counts_;
};

struct TrainedModel {
  TrainedModel() {
    for (int i = 0; i < 50; ++i) {
      const Label label = both_labels[random() % 2];
      const Features features =
          tokenize_message(generate_text(label, 30, random), 1, TokenNaming::on);
      counts.add(label, features.tokens);
      reference.add_sample(label, features.names);
    }
  }

  std::mt19937 random{1};
  Counts counts;
  Reference reference;
  Calibration calibration{{2, 3}, -0.5};
};

TEST_CASE_FIXTURE(TrainedModel,
                  "score_sections: the textbook mode equals an independent reference") {
  for (int i = 0; i < 40; ++i) {
    const Features features =
        tokenize_message(generate_text(both_labels[i % 2], 5 * i, random), 1, TokenNaming::on);
    const double ours = compute_evidence(features.tokens, counts.look_up(features.tokens),
                                         ScoringMode::textbook, calibration);
    CHECK(std::abs(ours - reference.compute_log_odds(features.names)) < 1e-9);
  }
}

TEST_CASE_FIXTURE(TrainedModel,
                  "compute_token_weights: the weights add up to evidence of the right sign") {
  for (const ScoringMode mode : {ScoringMode::tempered, ScoringMode::textbook}) {
    for (const Label label : both_labels) {
      const auto tokens = tokenize_message(generate_text(label, 40, random), 1).tokens;
      const Frequencies frequencies = counts.look_up(tokens);
      const double whole = compute_evidence(tokens, frequencies, mode, calibration);
      const auto weights = compute_token_weights(tokens, frequencies, mode, calibration);
      const double intercept = select_calibration(mode, calibration).intercept;
      CHECK(std::accumulate(weights.begin(), weights.end(), intercept) == doctest::Approx(whole));
      CHECK((whole > 0) == (label == Label::spam));
    }
  }
}

TEST_CASE("score_sections: a million tokens or none or an empty model give finite evidence") {
  std::mt19937_64 random(1);
  std::vector<Token> million(1'000'000);
  for (Token& token : million) token = make_token(random(), Section::body);
  Counts counts;
  for (const ScoringMode mode : {ScoringMode::tempered, ScoringMode::textbook}) {
    CHECK(compute_evidence(million, counts.look_up(million), mode, {}) == 0);
    CHECK(compute_evidence({}, counts.look_up({}), mode, {}) == 0);
  }
  counts.add(Label::spam, std::span(million).first(900'000));
  counts.add(Label::ham, std::span(million).last(100'000));
  for (const ScoringMode mode : {ScoringMode::tempered, ScoringMode::textbook}) {
    CHECK(std::isfinite(compute_evidence(million, counts.look_up(million), mode, {})));
  }
}

}  // namespace
}  // namespace hamlet
