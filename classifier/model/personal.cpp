#include "classifier/model/personal.hpp"

#include <ranges>

#include "classifier/model/drift.hpp"
#include "classifier/model/scoring.hpp"

namespace hamlet {
namespace {

std::optional<Label> find_sender_override(const Features& mail, const ModelView& shared,
                                          const ModelView& user) {
  if (mail.sender == SenderKind::none) return std::nullopt;
  const auto [ham, spam] = user.frequencies.counts.front();
  if ((ham == 0) == (spam == 0)) return std::nullopt;
  if (spam > 0) return Label::spam;
  // An override for a list that already scores as ham would only let in the spam posted to it.
  const ClassCounts shared_counts = shared.frequencies.counts.front();
  if (mail.sender == SenderKind::list && shared_counts.ham > shared_counts.spam)
    return std::nullopt;
  return Label::ham;
}

void add_frequencies(Frequencies& sum, const Frequencies& addend) {
  for (const Label label : both_labels) {
    for (auto&& [total, counts] : std::views::zip(sum.counts, addend.counts)) {
      total[label] += counts[label];
    }
    sum.totals.tokens[label] += addend.totals.tokens[label];
    sum.totals.messages[label] += addend.totals.messages[label];
  }
}

}  // namespace

bool is_standalone(const ModelMetadata& user, const ModelMetadata& shared) {
  return !shared.can_classify() && (user.can_classify() || !shared.has_unmatched_labels());
}

ModelView combine_models(ModelView shared, ModelView user, const Features& mail) {
  shared.sender_override = user.sender_override = find_sender_override(mail, shared, user);
  if (is_standalone(user.metadata, shared.metadata)) return user;
  // Samples of one label, for a domain that the shared model has no ham for, would label the
  // domain.
  if (is_ready(user.frequencies.totals.messages) || mail.recipient_indexes.empty() ||
      has_known_recipient(mail, shared.frequencies)) {
    add_frequencies(shared.frequencies, user.frequencies);
  }
  return shared;
}

bool should_override_sender(const Features& mail, const ModelView& shared) {
  if (mail.sender == SenderKind::none) return true;
  if (mail.sender == SenderKind::address && shared.frequencies.counts.front().ham == 0) return true;
  const auto [header, body] =
      score_sections(mail.tokens, shared.frequencies, ScoringMode::tempered);
  return body <= 0;
}

}  // namespace hamlet
