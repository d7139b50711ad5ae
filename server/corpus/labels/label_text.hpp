#pragma once

#include <optional>
#include <string_view>

#include "classifier/label.hpp"

/// Recognizes labels in cell values and in names.
namespace hamlet::corpus {

/// Accepts words such as "spam", "Junk", "ham" and "not spam".
std::optional<Label> parse_label_word(std::string_view value);

/// Accepts 1 or 0, true or false, yes or no.
std::optional<bool> parse_boolean(std::string_view value);

/// Accepts a label word or a boolean. True means spam, unless `column` is a name such as "is_ham".
std::optional<Label> parse_label_cell(std::string_view value, std::string_view column);

/// Matches whole words only: easy_ham and spam_2 have a label, and spamassassin has none.
std::optional<Label> find_label_in_name(std::string_view name);

}  // namespace hamlet::corpus
