#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "classifier/digest.hpp"
#include "server/corpus/reader.hpp"
#include "server/service/warnings.hpp"

namespace hamlet::training {

inline constexpr std::size_t max_listed_problems = 100;

/// How many messages had each outcome.
struct TrainingReport {
  enum class Action : std::uint8_t { learn, forget };

  Action action = Action::learn;
  std::string model{};
  bool dry_run = false;
  std::int64_t learned = 0;
  std::int64_t relabelled = 0;
  std::int64_t duplicates = 0;
  std::int64_t forgotten = 0;
  std::int64_t unknown = 0;  ///< To be forgotten, but not in the model.
  std::int64_t skipped = 0;
  std::vector<corpus::Skipped> problems{};    ///< The first of those skipped.
  std::optional<Digest> id{};                 ///< Set if there was exactly one message.
  std::vector<service::Warning> warnings{};   ///< About the model, afterwards.
  std::optional<std::int64_t> training_id{};  ///< For undo. Set if anything was written.

  void add_skipped(const corpus::Skipped& problem) {
    ++skipped;
    if (problems.size() < max_listed_problems) problems.push_back(problem);
  }

  std::int64_t count_messages() const {
    return learned + relabelled + duplicates + forgotten + unknown;
  }
};

struct UndoReport {
  std::size_t trainings = 0;
  std::int64_t forgotten = 0;
  std::int64_t relabelled = 0;
  std::int64_t restored = 0;
  std::int64_t unchanged = 0;
  bool dry_run = false;
};

}  // namespace hamlet::training
