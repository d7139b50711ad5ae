#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "storage/sql/connection.hpp"
#include "storage/verdict_record.hpp"

/// The table `days`: how many verdicts on traffic each day had. Corrections are counted from the
/// history and the samples when they are read, and are added here only as their entries expire.
namespace hamlet::storage {

using Days = std::map<std::int64_t, Day>;

Day& get_day(Days& days, std::int64_t time);

/// Also deletes the days that are too old.
void add_days(Connection& sql, const Days& days);

/// Oldest first.
std::vector<Day> read_days(Connection& sql);

}  // namespace hamlet::storage
