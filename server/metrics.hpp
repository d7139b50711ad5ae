#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "classifier/model/verdict.hpp"
#include "server/net/server.hpp"
#include "storage/store.hpp"

namespace hamlet {

/// The counters and gauges of /metrics. Thread-safe.
class Metrics {
 public:
  using Timer = std::function<void(std::chrono::duration<double>)>;

  Metrics(Store& store, const net::Server& server) : store_(store), server_(server) {}

  void count_verdict(Verdict verdict);
  void count_outcome(Outcome outcome);
  void count_error(int http_status);

  /// Returns the function that records durations for `route`, a path or a protocol name. Call it
  /// once per route.
  Timer make_request_timer(std::string_view route);

  /// Returns all metrics in Prometheus's text format. May block on the database.
  std::string format_exposition();

 private:
  static constexpr std::array bucket_seconds{1e-4, 5e-4, 0.002, 0.005, 0.02, 0.1, 0.5, 5.0, 60.0};

  struct Histogram {
    std::array<std::int64_t, bucket_seconds.size()> cumulative_counts{};
    std::int64_t count = 0;
    double seconds = 0;
  };

  class Writer;
  void add_requests(Writer& writer);
  void add_history(Writer& writer);

  Store& store_;
  const net::Server& server_;

  std::mutex mutex_;  ///< Guards all that follows.
  std::array<std::int64_t, 3> verdicts_{};
  std::array<std::int64_t, 5> outcomes_{};
  /// Pre-registered, because an alert on a rate misses the first error of a new series.
  std::map<int, std::int64_t> errors_{{500, 0}, {503, 0}, {507, 0}};
  std::map<std::string, Histogram> durations_;
  std::vector<Day> days_;  ///< The last successful read.
};

}  // namespace hamlet
