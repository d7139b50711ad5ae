#include "server/service/arguments.hpp"

#include "classifier/text/ascii.hpp"
#include "server/common/number.hpp"
#include "server/service/explanation.hpp"
#include "server/service/model_name.hpp"
#include "storage/error.hpp"

namespace hamlet::service {
namespace {

[[noreturn]] void reject_argument(const std::string& message) {
  throw Error(ErrorCode::invalid_argument, message);
}

}  // namespace

ScoringMode parse_scoring(std::string_view text) {
  if (text == "tempered") return ScoringMode::tempered;
  if (text == "textbook") return ScoringMode::textbook;
  reject_argument("`scoring` must be tempered or textbook.");
}

Verdict parse_verdict(std::string_view text) {
  for (const Verdict verdict : {Verdict::ham, Verdict::unsure, Verdict::spam}) {
    if (text == get_name(verdict)) return verdict;
  }
  reject_argument("`verdict` must be ham, unsure or spam.");
}

Digest parse_id(std::string_view text) {
  if (const std::optional<Digest> id = parse_digest(text)) return *id;
  reject_argument(
      "A message's id is 32 hexadecimal digits, as in a verdict or in X-Spam-Status. It is not the "
      "Message-ID.");
}

std::int64_t parse_training_id(std::string_view text) {
  if (const std::optional<std::int64_t> id = parse_number<std::int64_t>(text)) return *id;
  reject_argument(
      "A training is named by its number, as in its reply or in the list of trainings.");
}

std::size_t parse_explain(std::string_view text) {
  if (text == "all") return explain_all;
  if (const std::optional<std::size_t> count = parse_number<std::size_t>(text)) return *count;
  reject_argument("`explain` must be a number of tokens, such as 10, or all.");
}

std::string normalize_user(std::string_view name) {
  return ascii::to_lower(name.substr(0, max_model_name_bytes));
}

}  // namespace hamlet::service
