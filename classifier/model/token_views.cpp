#include "classifier/model/token_views.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <span>
#include <utility>

#include "classifier/model/hyperparameters.hpp"

namespace hamlet {
namespace {

constexpr auto body_section = static_cast<std::size_t>(Section::body);

TokenIndexes expand_view(TokenIndexes view, const Features& mail) {
  if (!view.empty()) return view;
  view.resize(mail.tokens.size());
  std::ranges::iota(view, 0);
  return view;
}

std::pair<std::vector<Token>, Frequencies> select_tokens(std::span<const std::size_t> view,
                                                         const Features& mail,
                                                         const ModelView& model) {
  std::vector<Token> tokens(view.size());
  Frequencies frequencies{model.frequencies.totals, std::vector<ClassCounts>(view.size())};
  for (std::size_t i = 0; i < view.size(); ++i) {
    tokens[i] = mail.tokens[view[i]];
    frequencies.counts[i] = model.frequencies.counts[view[i]];
  }
  return {std::move(tokens), std::move(frequencies)};
}

/// Some ham starts like spam. That is likelier if the model has little ham, and if the rest of the
/// body is short or scores strongly as ham: a spammer's padding is long and nearly neutral.
double compute_prefix_penalty(std::size_t body_length, double evidence, const ModelView& model) {
  const Hyperparameters& h = hyperparameters;
  const auto ham_count = static_cast<double>(model.frequencies.totals.messages.ham);
  const double padding = static_cast<double>(body_length) / h.padding_length +
                         std::min(0.0, evidence) / h.padding_evidence;
  return -h.prefix_ham_penalty / (ham_count + 1) - h.prefix_penalty * std::max(0.0, 1 - padding);
}

/// A body prefix replaces the alternative only if it reaches the default spam cut-off by itself,
/// which leaves the ranking of all other mail unchanged.
MessageScore score_alternative(const TokenIndexes& alternative, const Features& mail,
                               const ModelView& model, ScoringMode mode) {
  static const double cutoff = to_log_odds(Cutoffs().spam);
  const auto score_view = [&](std::span<const std::size_t> view) {
    if (view.empty()) return score_sections(mail.tokens, model.frequencies, mode);
    const auto [tokens, frequencies] = select_tokens(view, mail, model);
    return score_sections(tokens, frequencies, mode);
  };
  const Calibration calibration = select_calibration(mode, model.metadata.calibration);
  PerSection<double> scores = score_view(alternative);
  MessageScore whole{.evidence = calibration.compute_evidence(scores), .view = alternative};
  if (mode != ScoringMode::tempered || whole.evidence >= cutoff) return whole;

  const auto is_in_body = [&](std::size_t index) {
    return get_section(mail.tokens[index]) == body_section;
  };
  TokenIndexes body = expand_view(alternative, mail);
  std::erase_if(body, std::not_fn(is_in_body));
  const double penalty = compute_prefix_penalty(body.size(), whole.evidence, model);
  for (const std::size_t length : hyperparameters.prefix_lengths) {
    if (hyperparameters.min_body_to_prefix_ratio * length > body.size()) break;
    const auto prefix = std::span(body).first(length);
    scores[body_section] = score_view(prefix)[body_section];
    const double evidence = calibration.compute_evidence(scores) + penalty;
    if (evidence < cutoff) continue;
    TokenIndexes view = expand_view(alternative, mail);
    std::erase_if(view, is_in_body);
    view.append_range(prefix);
    return {.evidence = evidence, .prefix_penalty = penalty, .view = std::move(view)};
  }
  return whole;
}

}  // namespace

MessageScore score_message(const Features& mail, const ModelView& model, ScoringMode mode) {
  MessageScore best;
  if (mail.alternatives.empty()) best = score_alternative({}, mail, model, mode);
  for (const TokenIndexes& alternative : mail.alternatives) {
    MessageScore score = score_alternative(alternative, mail, model, mode);
    if (score.evidence > best.evidence) best = std::move(score);
  }
  if (model.sender_override) {
    constexpr double bound = hyperparameters.sender_override_evidence;
    const double evidence = model.sender_override == Label::spam ? std::max(best.evidence, bound)
                                                                 : std::min(best.evidence, -bound);
    best.override_term = evidence - std::exchange(best.evidence, evidence);
  }
  return best;
}

std::vector<double> attribute_score(const MessageScore& score, const Features& mail,
                                    const ModelView& model, ScoringMode mode) {
  const TokenIndexes view = expand_view(score.view, mail);
  const auto [tokens, frequencies] = select_tokens(view, mail, model);
  const std::vector<double> view_weights =
      compute_token_weights(tokens, frequencies, mode, model.metadata.calibration);
  std::vector<double> weights(mail.tokens.size());
  for (const auto& [index, weight] : std::views::zip(view, view_weights)) weights[index] = weight;
  if (model.sender_override) weights.front() += score.override_term;
  return weights;
}

}  // namespace hamlet
