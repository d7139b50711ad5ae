#include "storage/tables/days.hpp"

#include <ctime>

#include "storage/tables/verdicts.hpp"

namespace hamlet::storage {
namespace {

std::int64_t get_expiry_time() { return std::time(nullptr) - history_days * seconds_per_day; }

}  // namespace

Day& get_day(Days& days, std::int64_t time) {
  const std::int64_t start = time - time % seconds_per_day;
  return days.try_emplace(start, Day{start}).first->second;
}

void add_days(Connection& sql, const Days& days) {
  for (const auto& [start, day] : days) {
    const auto& [ham, unsure, spam] = day.verdicts;
    sql.defer_statement(
        R"(INSERT INTO days VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (start) DO UPDATE SET
                   ham = days.ham + $2, unsure = days.unsure + $3, spam = days.spam + $4,
                   to_ham = days.to_ham + $5, to_spam = days.to_spam + $6)",
        {start, ham, unsure, spam, day.corrected.ham, day.corrected.spam});
  }
  sql.defer_statement("DELETE FROM days WHERE start <= $1", {get_expiry_time()});
}

std::vector<Day> read_days(Connection& sql) {
  Days days;
  sql.run_query("SELECT * FROM days", {}, [&](const Row& row) {
    Day& day = get_day(days, row.get_integer("start"));
    day.verdicts = {row.get_integer("ham"), row.get_integer("unsure"), row.get_integer("spam")};
    day.corrected = {row.get_integer("to_ham"), row.get_integer("to_spam")};
  });
  count_corrections(sql, INT64_MAX, days);
  std::vector<Day> unexpired;
  for (const auto& [start, day] : days) {
    if (start > get_expiry_time()) unexpired.push_back(day);
  }
  return unexpired;
}

}  // namespace hamlet::storage
