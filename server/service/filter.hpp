#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "server/service/classifier.hpp"
#include "server/service/verdict_fields.hpp"

namespace hamlet::service {

/// Mail in transit that is oversized passes unscored, since it would fail on every retry.
inline bool is_oversized(std::string_view message) { return message.size() > max_message_bytes; }

MailVerdict classify_unless_oversized(const Classifier& classifier, std::string_view message,
                                      const ClassifyOptions& classify_options);

/// Takes output piece by piece.
using Sink = std::function<void(std::string_view)>;

/// More than add_verdict() adds to a message.
inline constexpr std::size_t max_verdict_bytes = 1200;

/// Writes `message` byte for byte, less the verdict fields in its header, plus `fields`.
void replace_verdict(std::string_view message, const std::vector<VerdictField>& fields,
                     const Sink& write);

inline void add_verdict(std::string_view message, const MailVerdict& result, const Sink& write) {
  replace_verdict(message, make_verdict_fields(result), write);
}

/// Both steps. Nothing is written before the verdict is known.
void filter_message(const Classifier& classifier, std::string_view message,
                    const ClassifyOptions& classify_options, const Sink& write);

}  // namespace hamlet::service
