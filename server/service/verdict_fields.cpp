#include "server/service/verdict_fields.hpp"

#include <algorithm>
#include <cmath>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"

namespace hamlet::service {
namespace {

/// A header field must stay ASCII, or the next mail server may refuse the message.
std::string percent_encode(std::string_view name) {
  std::string encoded;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    encoded += byte < 0x80 ? std::string(1, c) : format_text("%{:02X}", byte);
  }
  return encoded;
}

}  // namespace

double compute_spam_score(const Classification& classification) {
  const double margin =
      classification.posterior.log_odds - to_log_odds(classification.cutoffs.spam);
  // Adding zero turns -0.0 into 0.0.
  const double score = std::round((required_score + margin) * 10) / 10 + 0.0;
  return classification.verdict == Verdict::spam ? std::max(score, required_score)
                                                 : std::min(score, required_score - 0.1);
}

std::string format_spam_status(const MailVerdict& result) {
  std::string details = result ? format_text("verdict={} id={} model={}", get_name(result->verdict),
                                             to_string(result->id), percent_encode(result->model))
                               : "verdict=unscored reason=too_large";
  if (result && result->reason) append_text(details, " reason={}", get_name(*result->reason));
  if (result && result->rule) {
    // Cut, so that the line stays within 998 bytes beside the longest name of a model.
    details += format_text(" rule={:.80} probability={:.4f}", percent_encode(result->rule->sender),
                           result->posterior.probability);
  }
  return format_text("{}, score={:.1f} required={:.1f} {}", is_spam(result) ? "Yes" : "No",
                     compute_spam_score(result), required_score, details);
}

std::string_view get_verdict_symbol(const MailVerdict& result) {
  if (!result) return "HAMLET_UNSCORED";
  if (result->verdict == Verdict::unsure) return "HAMLET_UNSURE";
  return is_spam(result) ? "HAMLET_SPAM" : "HAMLET_HAM";
}

std::vector<VerdictField> make_verdict_fields(const MailVerdict& result) {
  return {{"X-Spam-Flag", is_spam(result) ? "YES" : "NO"},
          {"X-Spam-Score", format_text("{:.1f}", compute_spam_score(result))},
          {"X-Spam-Status", format_spam_status(result)}};
}

bool is_verdict_name(std::string_view name) { return ascii::starts_with(name, "x-spam-"); }

}  // namespace hamlet::service
