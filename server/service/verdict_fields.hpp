#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/service/classifier.hpp"

/// A verdict as mail servers expect it: on SpamAssassin's scale, and under its field names.
namespace hamlet::service {

/// SpamAssassin's threshold, which mail servers' rules take for granted.
inline constexpr double required_score = 5.0;

/// nullopt means that the message was too large to score, and counts as not spam.
using MailVerdict = std::optional<Classification>;

inline bool is_spam(const MailVerdict& result) {
  return result && result->verdict == Verdict::spam;
}

/// The log-odds on SpamAssassin's scale, rounded to one decimal. It reaches required_score exactly
/// when the verdict is spam.
double compute_spam_score(const Classification& classification);
inline double compute_spam_score(const MailVerdict& result) {
  return result ? compute_spam_score(*result) : 0.0;
}

/// The value of X-Spam-Status. It holds nothing from the message.
std::string format_spam_status(const MailVerdict& result);

/// The name of the one rule that "matched", for clients that list rules: HAMLET_SPAM and so on.
std::string_view get_verdict_symbol(const MailVerdict& result);

struct VerdictField {
  std::string_view name;
  std::string value;  ///< One line of ASCII, with no line end.
};

/// What a protocol handler adds to a message's header, from the top: X-Spam-Flag, -Score and
/// -Status.
std::vector<VerdictField> make_verdict_fields(const MailVerdict& result);

/// Whether a protocol handler must remove a field of that name, as a sender's forgery. That is not
/// only those that it adds: existing rules also go by X-Spam-Level and the like.
bool is_verdict_name(std::string_view name);

}  // namespace hamlet::service
