#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "storage/sample.hpp"

namespace hamlet::training {

/// Which of a model's samples to keep.
struct Retention {
  std::optional<std::chrono::seconds> age{};  ///< None that is younger is forgotten for its age.
  std::optional<std::int64_t> newest{};       ///< So many, of both labels together.
};

/// Returns the user-labelled samples to forget: the oldest, and the same share of each label and
/// recipient domain. A model that is ready stays so.
std::vector<Digest> select_expired(std::vector<Sample> samples, const Retention& retention);

}  // namespace hamlet::training
