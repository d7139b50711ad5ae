#include "classifier/model/drift.hpp"

#include <algorithm>

#include "classifier/model/hyperparameters.hpp"

namespace hamlet {

bool has_known_recipient(const Features& mail, const Frequencies& frequencies) {
  return std::ranges::any_of(mail.recipient_indexes, [&](std::size_t index) {
    return frequencies.counts[index].ham >= hyperparameters.min_domain_samples;
  });
}

void TrafficStats::add_message(const Features& mail, bool is_known, std::int64_t time) {
  if (mail.recipient_indexes.empty()) return;
  const std::int64_t window = std::min(++message_count, hyperparameters.drift_window);
  known_share += ((is_known ? 1 : 0) - known_share) / static_cast<double>(window);
  if (2 * window >= hyperparameters.drift_window &&
      known_share >= hyperparameters.confirming_known_share) {
    confirmed_at = time;
  }
  if (is_known) return;

  const Token token = mail.tokens[mail.recipient_indexes.front()];
  if (vote_count == 0) {
    unknown_domain = mail.recipient_host;
    unknown_domain_token = token;
  }
  vote_count = std::min(vote_count + (token == unknown_domain_token ? 1 : -1), window);
}

bool TrafficStats::has_drifted(std::int64_t time) const {
  return message_count >= hyperparameters.min_drift_messages &&
         known_share < hyperparameters.min_known_share &&
         time - confirmed_at > hyperparameters.confirmation_seconds;
}

}  // namespace hamlet
