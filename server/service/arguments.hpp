#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "classifier/digest.hpp"
#include "classifier/model/scoring.hpp"
#include "classifier/model/verdict.hpp"

/// Parses the values of parameters and options, as users type them. Each parser throws Error.
namespace hamlet::service {

ScoringMode parse_scoring(std::string_view text);
Verdict parse_verdict(std::string_view text);
Digest parse_id(std::string_view text);
std::int64_t parse_training_id(std::string_view text);

/// Parses a number of tokens, or "all".
std::size_t parse_explain(std::string_view text);

/// Returns a user's name as the training log keeps it.
std::string normalize_user(std::string_view name);

}  // namespace hamlet::service
