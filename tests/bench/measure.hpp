#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "tests/support/process.hpp"

namespace hamlet::bench {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// Throws with `reply` unless `condition` is true, so that no failure is ever timed.
void expect(bool condition, std::string_view reply);

double measure_seconds(const std::function<void()>& work);

/// Returns the seconds for each of work(0) to work(count - 1), sorted.
std::vector<double> measure_each(std::size_t count, const std::function<void(std::size_t)>& work);

/// Returns the median of three runs.
double measure_median_seconds(const std::function<void()>& work);

double get_quantile(const std::vector<double>& sorted, double fraction);

/// Runs work(0) to work(threads - 1) concurrently, and rethrows their exceptions.
void run_in_parallel(std::size_t threads, const std::function<void(std::size_t)>& work);

/// Both return 0 after the process has exited.
double get_resident_bytes(const test::Process& process);
double get_peak_resident_bytes(const test::Process& process);

double get_cpu_seconds(const test::Process& process);

struct Metric {
  double value;
  std::string_view unit;
};

inline Metric to_milliseconds(double seconds, std::string_view unit = "ms") {
  return {seconds * 1e3, unit};
}
inline Metric to_megabytes(double bytes, std::string_view unit = "MB") {
  return {bytes / 1e6, unit};
}
inline double compute_rate(std::size_t count, double seconds) {
  return static_cast<double>(count) / seconds;
}

void print_row(std::string_view description, std::initializer_list<Metric> metrics);

}  // namespace hamlet::bench
