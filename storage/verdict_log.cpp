#include "storage/verdict_log.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <iterator>
#include <ranges>
#include <utility>

#include "storage/tables/verdicts.hpp"

namespace hamlet::storage {
namespace {

constexpr std::size_t max_queue_size = 2000;
constexpr std::size_t max_verdicts_per_flush = 100;
constexpr std::chrono::milliseconds flush_interval{200};
constexpr int flushes_per_expiry = 3000;

}  // namespace

VerdictLog::~VerdictLog() {
  thread_ = {};
  try {
    if (!database_.get_last_error()) flush_all();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the verdicts were delivered.
  }
}

void VerdictLog::start_thread() {
  thread_ = std::jthread([this](const std::stop_token& stop) { run_thread(stop); });
}

void VerdictLog::add_verdict(VerdictRecord verdict) {
  // A command cannot know whether the server on this database may keep them.
  if (!keeps_summaries_ || !thread_.joinable()) verdict.mail.summary = {};
  const std::scoped_lock lock(mutex_);
  ++get_day(days_, verdict.time).verdicts.at(std::to_underlying(verdict.verdict));
  queue_.push_back(std::move(verdict));
  if (queue_.size() <= max_queue_size) return;
  queue_.pop_front();
  ++dropped_count_;
}

template <typename Read>
auto VerdictLog::read_log(Read read) {
  flush_all();
  std::invoke_result_t<Read, Connection&> result;
  database_.read([&](Transaction& transaction) {
    if (transaction.header.has_table("verdicts")) result = read(transaction.sql);
  });
  return result;
}

Listing<PastVerdict> VerdictLog::list_verdicts(const VerdictFilter& filter) {
  return read_log([&](Connection& sql) { return select_verdicts(sql, filter, keeps_summaries_); });
}

std::vector<Features> VerdictLog::list_unlabelled(std::string_view model, Label label,
                                                  std::int64_t count) {
  return read_log([&](Connection& sql) { return select_unlabelled(sql, model, label, count); });
}

std::optional<Features> VerdictLog::find_message(const Digest& id) {
  return read_log([&](Connection& sql) { return select_message(sql, id); });
}

std::vector<Day> VerdictLog::list_days() {
  std::vector<Day> days;
  database_.read_unmonitored([&](Transaction& transaction) {
    if (transaction.header.has_table("days")) days = read_days(transaction.sql);
  });
  return days;
}

void VerdictLog::run_thread(const std::stop_token& stop) {
  std::mutex mutex;
  std::condition_variable_any timer;
  std::unique_lock lock(mutex);
  bool may_have_summaries = !keeps_summaries_;
  bool is_last = false;
  for (int flush = 1; !is_last; flush = (flush + 1) % flushes_per_expiry) {
    is_last = timer.wait_for(lock, stop, flush_interval, [&] { return stop.stop_requested(); });
    if (database_.get_last_error()) continue;
    try {
      flush_queue(max_verdicts_per_flush);
      if (may_have_summaries) erase_stored_summaries();
      may_have_summaries = false;
      if (flush != 0) continue;
      database_.write_unmonitored(
          [](Transaction& transaction) { append_verdicts(transaction.sql, {}, {}); });
    } catch (const std::exception&) {
      continue;  // A later flush tries again.
    }
  }
}

void VerdictLog::erase_stored_summaries() {
  bool has_any = false;
  database_.read_unmonitored([&](Transaction& transaction) {
    has_any = transaction.header.has_table("verdicts") && has_stored_summaries(transaction.sql);
  });
  if (!has_any) return;
  database_.write_unmonitored([](Transaction& transaction) { erase_summaries(transaction.sql); });
}

void VerdictLog::flush_all() {
  // A write would migrate the database, and so change its counts.
  if (!database_.is_old()) flush_queue(max_queue_size);
}

void VerdictLog::flush_queue(std::size_t max_count) {
  const std::scoped_lock flush_lock(flush_mutex_);
  std::unique_lock lock(mutex_);
  const std::vector verdicts(std::from_range,
                             queue_ | std::views::take(max_count) | std::views::as_rvalue);
  queue_.erase(queue_.begin(), queue_.begin() + std::ssize(verdicts));
  const Days days = std::exchange(days_, {});
  lock.unlock();
  if (verdicts.empty() && days.empty()) return;
  try {
    database_.write_unmonitored([&](Transaction& transaction) {
      append_verdicts(transaction.sql, verdicts, days);
      traffic_.save_stats(transaction.sql);
    });
  } catch (const std::exception&) {  // The next monitored transaction reports the cause.
    dropped_count_ += std::ssize(verdicts);
    lock.lock();
    for (const auto& [start, day] : days) {
      auto& counts = get_day(days_, start).verdicts;
      std::ranges::transform(counts, day.verdicts, counts.begin(), std::plus{});
    }
  }
}

}  // namespace hamlet::storage
