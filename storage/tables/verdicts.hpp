#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "storage/options.hpp"
#include "storage/sql/connection.hpp"
#include "storage/tables/days.hpp"

/// The tables `verdicts` and `verdict_tokens`: the history of verdicts on traffic.
namespace hamlet::storage {

inline constexpr std::int64_t max_verdict_count = 20'000;
inline constexpr std::int64_t max_verdict_age_seconds = history_days * seconds_per_day;

/// `days` counts the verdicts, with those that were dropped.
/// Also deletes the oldest, that exceed either limit.
void append_verdicts(Connection& sql, std::span<const VerdictRecord> verdicts, Days days);

Listing<PastVerdict> select_verdicts(Connection& sql, const VerdictFilter& filter,
                                     bool has_summaries);

/// Adds to `days` the corrections of the entries before `serial`.
void count_corrections(Connection& sql, std::int64_t serial, Days& days);

/// Whether any entry has a sender or a subject.
bool has_stored_summaries(Connection& sql);
void erase_summaries(Connection& sql);

/// These two implement VerdictLog::list_unlabelled() and find_message().
std::vector<Features> select_unlabelled(Connection& sql, std::string_view model, Label label,
                                        std::int64_t count);
std::optional<Features> select_message(Connection& sql, const Digest& id);

}  // namespace hamlet::storage
