#define DOCTEST_CONFIG_IMPLEMENT
#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <span>
#include <stdexcept>

#include <doctest/doctest.h>

#include "classifier/text/format.hpp"
#include "tests/bench/cases.hpp"
#include "tests/bench/measure.hpp"

namespace hamlet::bench {
namespace {

struct Case {
  std::string_view name;
  std::string_view title;
  void (*run)(const Settings&);
};

constexpr auto cases = std::to_array<Case>({
    {"single", "One message at a time, through each interface", measure_single_messages},
    {"bulk", "A corpus at a time, through each interface", measure_bulk_operations},
    {"logs", "History, undo and sender rules, with few and many entries", measure_logs_and_rules},
    {"threads", "The command line on one thread and on two, start-up included", measure_threads},
    {"latency", "Verdicts over HTTP, under an open-loop load", measure_latency},
    {"japanese", "Japanese compared with English", measure_japanese},
    {"model", "A large model", measure_large_model},
    {"mbox", "Memory for training on a large mbox of modern mail", measure_large_mbox},
    {"personal", "Many personal models", measure_personal_models},
    {"connections", "Many connections", measure_connections},
    {"adversarial", "Adversarial inputs, at a quarter of their size and at full size",
     measure_adversarial_inputs},
    {"postgres", "The command line on PostgreSQL compared with SQLite", measure_postgres},
});

struct Options {
  Settings settings;
  std::vector<std::string_view> only;
  std::optional<MailKind> kind_to_write;
  std::filesystem::path directory;
};

std::string format_usage() {
  std::string text = R"(./dev bench [--only NAME...] [--corpus DIRECTORY] [--scale X]
./dev bench --write-corpus KIND DIRECTORY [--scale X]

--corpus        Use these messages as plain mail in single, bulk, threads, latency and postgres.
                The directory's `index` has a line "ham FILE" or "spam FILE" for each.
--scale         Multiply the sizes by X, above 0 and at most 1. Small runs give rough figures.
--write-corpus  Save 6,000 messages as such a directory.

KIND:)";
  for (const std::string_view kind : kind_names) text += format_text(" {}", kind);
  text += "\nNAME:";
  for (const Case& benchmark : cases)
    text += format_text("\n  {:<13}{}", benchmark.name, benchmark.title);
  return text;
}

[[noreturn]] void reject_argument(std::string_view argument) {
  throw std::invalid_argument(format_text("cannot use `{}`\n\n{}", argument, format_usage()));
}

Options parse_options(std::span<char*> arguments) {
  const auto take_argument = [&] {
    const char* first = arguments.front();
    arguments = arguments.subspan(1);
    return first;
  };
  Options options;
  while (!arguments.empty()) {
    const std::string_view option = take_argument();
    if (option == "--only" && !arguments.empty()) {
      while (!arguments.empty() && *arguments.front() != '-')
        options.only.emplace_back(take_argument());
    } else if (option == "--corpus" && !arguments.empty()) {
      options.settings.corpus = take_argument();
    } else if (option == "--scale" && !arguments.empty()) {
      const char* scale = take_argument();
      options.settings.scale = std::strtod(scale, nullptr);
      const bool is_in_range = options.settings.scale > 0 && options.settings.scale <= 1;
      if (!is_in_range) reject_argument(scale);
    } else if (option == "--write-corpus" && arguments.size() >= 2) {
      const std::string_view name = take_argument();
      const auto kind = std::ranges::find(kind_names, name);
      if (kind == kind_names.end()) reject_argument(name);
      options.kind_to_write = static_cast<MailKind>(kind - kind_names.begin());
      options.directory = take_argument();
    } else {
      reject_argument(option);
    }
  }
  return options;
}

/// A case that fails does not stop the others. Returns whether it passed.
bool run_case(const Case& benchmark, const Settings& settings) {
  print_text(stdout, "{}: {}\n", benchmark.name, benchmark.title);
  try {
    print_text(stdout, "  ({:.0f} s in all)\n\n",
               measure_seconds([&] { benchmark.run(settings); }));
    return true;
  } catch (const std::exception& error) {
    print_text(stdout, "  FAILED: {}\n\n", error.what());
    return false;
  }
}

bool run_benchmarks(const Options& options) {
  if (options.kind_to_write) {
    write_corpus(*options.kind_to_write, options.settings.scale_count(6000), options.directory);
    return true;
  }
  for (const std::string_view name : options.only) {
    if (!std::ranges::contains(cases, name, &Case::name)) reject_argument(name);
  }
  // The support library checks with doctest that each server ends cleanly.
  static bool all_passed = true;
  doctest::Context checks;
  checks.setAsDefaultForAssertsOutOfTestCases();
  checks.setAssertHandler([](const doctest::AssertData& check) {
    print_text(stdout, "  FAILED: {} at {}:{}\n", check.m_decomp.c_str(), check.m_file,
               check.m_line);
    all_passed = false;
  });
  for (const Case& benchmark : cases) {
    const bool is_selected =
        options.only.empty() || std::ranges::contains(options.only, benchmark.name);
    if (is_selected && !run_case(benchmark, options.settings)) all_passed = false;
  }
  return all_passed;
}

}  // namespace
}  // namespace hamlet::bench

int main(int count, char** arguments) {
  using namespace hamlet::bench;
  try {
    if (count == 2 && arguments[1] == std::string_view("--help")) {
      hamlet::print_text(stdout, "{}\n", format_usage());
      return EXIT_SUCCESS;
    }
    return run_benchmarks(parse_options(std::span(arguments, count).subspan(1))) ? EXIT_SUCCESS
                                                                                 : EXIT_FAILURE;
  } catch (const std::exception& error) {
    hamlet::print_text(stderr, "bench: {}\n", error.what());
    return EXIT_FAILURE;
  }
}
