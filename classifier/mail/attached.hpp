#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hamlet {

/// Returns the non-empty message/rfc822 parts and .eml attachments of `message`. Their own
/// attachments are not extracted. Thread-safe.
std::vector<std::string> extract_attached_messages(std::string_view message);

}  // namespace hamlet
