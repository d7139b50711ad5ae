#include "classifier/model/frequencies.hpp"

#include <algorithm>

namespace hamlet {

Frequencies leave_out(Frequencies frequencies, Label label) {
  Totals& totals = frequencies.totals;
  for (ClassCounts& counts : frequencies.counts) --counts[label];
  totals.vocabulary -= std::ranges::count_if(frequencies.counts, is_zero);
  totals.tokens[label] -= std::ssize(frequencies.counts);
  --totals.messages[label];
  return frequencies;
}

}  // namespace hamlet
