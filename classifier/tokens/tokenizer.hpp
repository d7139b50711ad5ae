#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "classifier/digest.hpp"
#include "classifier/limits.hpp"
#include "classifier/mail/recipients.hpp"
#include "classifier/mail/summary.hpp"
#include "classifier/tokens/token.hpp"

/// Converts a message to its features. Thread-safe.
namespace hamlet {

/// The kind of sender that a message's first token identifies.
enum class SenderKind : std::uint8_t { none, address, list };

/// Indexes into Features::tokens.
using TokenIndexes = std::vector<std::size_t>;

/// The data extracted from a message.
struct Features {
  Digest id{};
  std::string message_id{};          ///< The Message-ID field: printable ASCII, perhaps empty.
  std::vector<Token> tokens{};       ///< Distinct, in order of occurrence.
  std::vector<std::string> names{};  ///< UTF-8 token names, if requested.
  std::string from{};                ///< The truncated, decoded From field, with `names`.
  SenderKind sender = SenderKind::none;
  DomainHash domain = no_domain;       ///< Of the first To address.
  TokenIndexes recipient_indexes{};    ///< The tokens of the To and Cc domains.
  std::string recipient_host{};        ///< The first of those domains.
  std::optional<std::int64_t> date{};  ///< The day in the Date field, in seconds since 1970.
  /// If mail clients display different alternatives, the tokens of each one. Otherwise empty.
  std::vector<TokenIndexes> alternatives{};
  std::optional<Digest> report_id{};  ///< The enclosing SpamAssassin report.
  LimitsReached limits{};
  MessageSummary summary{};  ///< For the verdict log. Not stored with a sample.
};

enum class TokenNaming : std::uint8_t { off, on };

/// Tokenizes any bytes as one message, in linear time. `seed` is the database's hash seed.
Features tokenize_message(std::string_view message, std::uint64_t seed,
                          TokenNaming naming = TokenNaming::off);

/// Like tokenize_message(), but unwraps the original message from a SpamAssassin report. For
/// training only, since a sender can forge a report.
Features tokenize_sample(std::string_view message, std::uint64_t seed);

}  // namespace hamlet
