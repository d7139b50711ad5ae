#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>

#include "tests/bench/corpus.hpp"

namespace hamlet::bench {

struct Settings {
  double scale = 1;
  std::filesystem::path corpus;

  /// The default `min_count` is enough messages to make a model ready.
  std::size_t scale_count(std::size_t count, std::size_t min_count = 40) const {
    return std::max(min_count, static_cast<std::size_t>(static_cast<double>(count) * scale));
  }

  /// Returns the whole of --corpus, or else generates `count` plain messages, scaled.
  Corpus load_corpus(std::size_t count) const {
    return corpus.empty() ? generate_corpus(MailKind::plain, scale_count(count))
                          : read_corpus(corpus);
  }
};

// interfaces.cpp
void measure_single_messages(const Settings& settings);
void measure_bulk_operations(const Settings& settings);
void measure_logs_and_rules(const Settings& settings);

// speed.cpp
void measure_threads(const Settings& settings);
void measure_latency(const Settings& settings);
void measure_japanese(const Settings& settings);
void measure_postgres(const Settings& settings);

// large_model.cpp
void measure_large_model(const Settings& settings);

// memory.cpp
void measure_large_mbox(const Settings& settings);
void measure_personal_models(const Settings& settings);
void measure_connections(const Settings& settings);

// adversarial.cpp
void measure_adversarial_inputs(const Settings& settings);

}  // namespace hamlet::bench
