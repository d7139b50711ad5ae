#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <vector>

#include "storage/database.hpp"
#include "storage/tables/days.hpp"
#include "storage/traffic_store.hpp"
#include "storage/verdict_record.hpp"

namespace hamlet::storage {

/// The history: recent verdicts on traffic. They are queued, and written with the traffic stats by
/// a thread at a bounded rate, before each read, and on destruction. Threads may share it.
class VerdictLog {
 public:
  VerdictLog(Database& database, TrafficStore& traffic, bool keeps_summaries)
      : database_(database), traffic_(traffic), keeps_summaries_(keeps_summaries) {}
  ~VerdictLog();

  void start_thread();

  /// Never waits or fails. If the queue is full, its oldest entry is dropped.
  void add_verdict(VerdictRecord verdict);
  std::int64_t get_dropped_count() const { return dropped_count_; }

  /// Whether listed entries have a sender and a subject. Only a server writes any.
  bool has_summaries() const { return keeps_summaries_; }

  /// Newest first, unless `filter` says otherwise.
  Listing<PastVerdict> list_verdicts(const VerdictFilter& filter);

  /// Returns the messages among the last `count` verdicts `label` of `model` that it has no sample
  /// of, by id or Message-ID. A user's model has the verdicts that were requested under its name.
  std::vector<Features> list_unlabelled(std::string_view model, Label label, std::int64_t count);

  std::optional<Features> find_message(const Digest& id);

  /// Oldest first. It waits for no writer, so queued verdicts are missing.
  std::vector<Day> list_days();

 private:
  template <typename Read>
  auto read_log(Read read);
  void run_thread(const std::stop_token& stop);
  void flush_all();
  void flush_queue(std::size_t max_count);
  void erase_stored_summaries();

  Database& database_;
  TrafficStore& traffic_;
  const bool keeps_summaries_;
  std::atomic<std::int64_t> dropped_count_ = 0;
  std::mutex flush_mutex_;  ///< Keeps the entries in order.
  std::mutex mutex_;
  std::deque<VerdictRecord> queue_;  ///< Guarded by mutex_.
  Days days_;                        ///< The counts that are not written yet. Guarded by mutex_.
  std::jthread thread_;
};

}  // namespace hamlet::storage
