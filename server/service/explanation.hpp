#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "classifier/model/model_view.hpp"
#include "classifier/model/token_views.hpp"
#include "classifier/tokens/tokenizer.hpp"

namespace hamlet::service {

inline constexpr std::size_t explain_all = std::numeric_limits<std::size_t>::max();

/// Where in a message a token comes from. The route is all of the header that is no other kind.
enum class EvidenceKind : std::uint8_t { sender, route, subject, text, links };
inline constexpr auto evidence_kinds =
    std::to_array<std::string_view>({"sender", "route", "subject", "text", "links"});

/// prior + intercept + other + the tokens' weights = the classification's log_odds, and so is
/// prior + intercept + the kinds' weights.
struct Explanation {
  struct Term {
    std::string token;
    ClassCounts counts;
    double weight = 0;
  };

  double prior = 0;            ///< As log-odds.
  double intercept = 0;        ///< What every message gets.
  double other = 0;            ///< The tokens that are not listed, and any prefix penalty.
  std::vector<Term> tokens{};  ///< Strongest first.
  std::array<double, evidence_kinds.size()> kinds{};  ///< By EvidenceKind.

  std::string from{};  ///< Decoded, as is the subject.
  std::string subject{};
  std::optional<Label> learned{};  ///< The message's user label in the requested model.
};

/// Breaks `score` down, and lists the `count` strongest tokens. `mail` needs its names.
Explanation explain_score(const MessageScore& score, const Features& mail, const ModelView& view,
                          ScoringMode scoring, double prior, std::size_t count);

}  // namespace hamlet::service
