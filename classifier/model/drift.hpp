#pragma once

#include <cstdint>
#include <string>

#include "classifier/model/frequencies.hpp"
#include "classifier/tokens/tokenizer.hpp"

/// Detects a model that was trained on another site's mail, where good mail can look like spam and
/// no calibration shows by how much. Its traffic is addressed to domains that it has no ham for.
namespace hamlet {

/// Whether `frequencies`, which are of the tokens of `mail`, have enough ham for one of its To or
/// Cc domains.
bool has_known_recipient(const Features& mail, const Frequencies& frequencies);

/// The recent traffic of one model. Messages that name no recipient domain are not counted.
struct TrafficStats {
  std::int64_t message_count = 0;
  double known_share = 0;  ///< A moving average of has_known_recipient().
  /// When `known_share` last showed that the model fits the traffic, in seconds since 1970.
  std::int64_t confirmed_at = 0;

  /// The most frequent of the unknown domains, by Boyer and Moore's majority vote.
  std::string unknown_domain{};
  Token unknown_domain_token = 0;
  std::int64_t vote_count = 0;

  void add_message(const Features& mail, bool is_known, std::int64_t time);

  /// False for a model that was confirmed recently, so that a flood cannot turn filtering off.
  bool has_drifted(std::int64_t time) const;
};

}  // namespace hamlet
