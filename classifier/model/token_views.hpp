#pragma once

#include <cmath>
#include <vector>

#include "classifier/model/model_view.hpp"
#include "classifier/model/scoring.hpp"
#include "classifier/tokens/tokenizer.hpp"

/// Scores a whole message. A recipient sees one of its MIME alternatives, and may read only a
/// prefix of the body. Each such token view is scored and the highest score counts, so text that
/// the recipient would not read cannot lower it.
namespace hamlet {

struct MessageScore {
  /// log P(message | spam) - log P(message | ham), with the two terms below.
  double evidence = -HUGE_VAL;
  double prefix_penalty = 0;  ///< Negative if the view is a body prefix.
  double override_term = 0;   ///< What a sender override added.
  TokenIndexes view{};        ///< The tokens that were scored. Empty means all.
};

MessageScore score_message(const Features& mail, const ModelView& model, ScoringMode mode);

/// Returns what each token of `mail` added to `score`. The rest is the intercept and the penalty.
std::vector<double> attribute_score(const MessageScore& score, const Features& mail,
                                    const ModelView& model, ScoringMode mode);

}  // namespace hamlet
