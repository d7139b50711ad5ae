#include "server/service/explanation.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <utility>

#include "classifier/model/token_views.hpp"
#include "classifier/model/verdict.hpp"

namespace hamlet::service {
namespace {

/// A token's name starts with its scope, which in the header is the name of its field.
EvidenceKind get_evidence_kind(Token token, std::string_view name) {
  const auto is_in = [&](std::initializer_list<std::string_view> scopes) {
    return std::ranges::any_of(scopes, [&](auto scope) { return name.starts_with(scope); });
  };
  using enum EvidenceKind;
  if (get_section(token) == static_cast<std::size_t>(Section::body)) {
    return is_in({"link to:", "link path:"}) ? links : text;
  }
  if (is_in({"subject"})) return subject;
  return is_in({"from", "sender", "reply-to", "return-path", "list-", "mailing-list"}) ? sender
                                                                                       : route;
}

}  // namespace

Explanation explain_score(const MessageScore& score, const Features& mail, const ModelView& view,
                          ScoringMode scoring, double prior, std::size_t count) {
  const std::vector<ClassCounts>& counts = view.frequencies.counts;
  const std::vector<double> weights = attribute_score(score, mail, view, scoring);
  Explanation explanation{
      .prior = to_log_odds(prior),
      .intercept = select_calibration(scoring, view.metadata.calibration).intercept,
      .other = score.prefix_penalty,
      .from = mail.from,
      .subject = mail.summary.subject};
  const auto add = [&](EvidenceKind kind, double weight) {
    explanation.kinds.at(static_cast<std::size_t>(kind)) += weight;
  };
  add(EvidenceKind::text, score.prefix_penalty);
  std::vector<Explanation::Term>& tokens = explanation.tokens;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    add(get_evidence_kind(mail.tokens[i], mail.names[i]), weights[i]);
    if (count == explain_all || !is_zero(counts[i]) || weights[i] != 0) {
      tokens.push_back({mail.names[i], counts[i], weights[i]});
    }
  }
  std::ranges::sort(tokens, {}, [](const Explanation::Term& term) {
    return std::pair(-std::abs(term.weight), std::string_view(term.token));
  });
  for (; tokens.size() > count; tokens.pop_back()) explanation.other += tokens.back().weight;
  return explanation;
}

}  // namespace hamlet::service
