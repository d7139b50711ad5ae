#include "tests/bench/measure.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <future>
#include <stdexcept>

#include "classifier/text/format.hpp"

namespace hamlet::bench {
namespace {

double read_status_bytes(const test::Process& process, std::string_view field) {
  std::ifstream status(format_text("/proc/{}/status", process.get_pid()));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(field)) return 1024 * std::stod(line.substr(field.size()));
  }
  return 0;
}

}  // namespace

void expect(bool condition, std::string_view reply) {
  if (!condition) throw std::runtime_error(format_text("unexpected: {}", reply.substr(0, 500)));
}

double measure_seconds(const std::function<void()>& work) {
  const auto start = Clock::now();
  work();
  return Seconds(Clock::now() - start).count();
}

std::vector<double> measure_each(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<double> times(count);
  for (std::size_t i = 0; i < count; ++i) times[i] = measure_seconds([&] { work(i); });
  std::ranges::sort(times);
  return times;
}

double measure_median_seconds(const std::function<void()>& work) {
  return get_quantile(measure_each(3, [&](std::size_t) { work(); }), 0.5);
}

double get_quantile(const std::vector<double>& sorted, double fraction) {
  return sorted.at(std::lround(fraction * static_cast<double>(sorted.size() - 1)));
}

void run_in_parallel(std::size_t threads, const std::function<void(std::size_t)>& work) {
  std::vector<std::future<void>> running(threads);
  for (std::size_t i = 0; i < threads; ++i) running[i] = std::async(std::launch::async, work, i);
  for (auto& thread : running) thread.get();
}

double get_resident_bytes(const test::Process& process) {
  return read_status_bytes(process, "VmRSS:");
}
double get_peak_resident_bytes(const test::Process& process) {
  return read_status_bytes(process, "VmHWM:");
}

double get_cpu_seconds(const test::Process& process) {
  clockid_t clock{};
  timespec cpu_time{};
  expect(
      clock_getcpuclockid(process.get_pid(), &clock) == 0 && clock_gettime(clock, &cpu_time) == 0,
      "the process has ended");
  return static_cast<double>(cpu_time.tv_sec) + static_cast<double>(cpu_time.tv_nsec) / 1e9;
}

void print_row(std::string_view description, std::initializer_list<Metric> metrics) {
  std::string row = format_text("  {:<46}", description);
  for (const auto& [value, unit] : metrics) {
    row += format_text(" {:>8.{}f} {:<10}", value, std::abs(value) < 100 ? 2 : 0, unit);
  }
  print_text(stdout, "{}\n", row.substr(0, row.find_last_not_of(' ') + 1));
  std::fflush(stdout);
}

}  // namespace hamlet::bench
