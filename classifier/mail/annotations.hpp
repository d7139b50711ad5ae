#pragma once

#include <string_view>

/// Detects what filters, delivery agents, mail stores and clients add to a message. These are label
/// leakage: a model would learn its own verdicts, or the mailbox that a message was exported from.
/// Thread-safe.
namespace hamlet {

bool is_annotation(std::string_view lower_case_field_name, std::string_view value);

/// Removes leading tags such as "[SPAM]", "***SPAM***" and "{Spam?}" from a decoded `subject`.
std::string_view strip_subject_tags(std::string_view subject);

}  // namespace hamlet
