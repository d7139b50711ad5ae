#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "classifier/model/verdict.hpp"
#include "classifier/tokens/tokenizer.hpp"

/// What the verdict log takes and returns. Times are in seconds since 1970.
namespace hamlet {

inline constexpr std::int64_t history_days = 14;

/// A verdict on traffic, as it is written.
struct VerdictRecord {
  Features mail;
  std::int64_t time = 0;
  std::string requested_model;
  std::string model;  ///< The one that answered.
  Verdict verdict = Verdict::unsure;
  double log_odds = 0;
  bool by_rule = false;
};

/// A verdict on traffic, as it is listed.
struct PastVerdict {
  Digest id;
  std::int64_t time = 0;
  std::string requested_model;
  std::string model;
  Verdict verdict = Verdict::unsure;
  double log_odds = 0;
  bool by_rule = false;
  std::optional<MessageSummary> summary{};
  std::optional<Label> user_label{};  ///< In the requested model, or else the shared one.
};

struct VerdictFilter {
  std::optional<Verdict> verdict{};
  std::optional<std::string> model{};  ///< The requested one.
  std::string search{};
  bool sorts_by_uncertainty =
      false;  ///< Lists only unlabelled messages, the least confident first.
  std::size_t limit = 100;
};

/// The verdict counts of one UTC day.
struct Day {
  std::int64_t start = 0;
  std::array<std::int64_t, 3> verdicts{};  ///< In the order of Verdict.
  PerLabel<std::int64_t> corrected{};      ///< Of those verdicts, by the label that a user gave.
};

}  // namespace hamlet
