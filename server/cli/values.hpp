#pragma once

#include <chrono>
#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

/// Parsers for option values. Each throws ErrorCode::invalid_argument with an example value.
namespace hamlet::cli {

bool parse_flag(std::string_view text);

unsigned parse_count(std::string_view text, unsigned min_value = 1,
                     unsigned max_value = std::numeric_limits<unsigned>::max());

/// "0.1": at least 0, and below 1.
double parse_fraction(std::string_view text);

/// "7.5", on the scale of X-Spam-Score.
double parse_score(std::string_view text);

/// Bytes, or "512M" in powers of 1024.
std::size_t parse_size(std::string_view text);

/// Seconds, or "30s", "5m", "12h", "90d".
std::chrono::seconds parse_duration(std::string_view text);

/// A duration whose unit is required: "90", meant as days, would forget everything.
std::chrono::seconds parse_age(std::string_view text);

/// Splits `text` at commas and whitespace.
std::vector<std::string> split_list(std::string_view text);

}  // namespace hamlet::cli
