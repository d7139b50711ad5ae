#pragma once

#include <cstdint>
#include <vector>

#include "classifier/label.hpp"

namespace hamlet {

/// The number of training samples of each label that contain a token.
using ClassCounts = PerLabel<std::uint32_t>;

constexpr bool is_zero(ClassCounts counts) { return (counts.ham | counts.spam) == 0; }

struct Totals {
  PerLabel<std::int64_t> messages;
  PerLabel<std::int64_t> tokens;  ///< The sum of all token counts.
  std::int64_t vocabulary = 0;    ///< Distinct tokens with a count.

  bool operator==(const Totals&) const = default;
};

/// A model's counts for the tokens of one message.
struct Frequencies {
  Totals totals;
  std::vector<ClassCounts> counts;  ///< One for each token, in the same order.
};

/// Returns the frequencies of a training sample's tokens without that sample, for leave-one-out.
Frequencies leave_out(Frequencies frequencies, Label label);

}  // namespace hamlet
