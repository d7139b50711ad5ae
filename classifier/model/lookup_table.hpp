#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace hamlet {

/// A function of a count, precomputed for small counts.
class LookupTable {
 public:
  explicit LookupTable(double (*function)(double)) noexcept : function_(function) {
    for (std::uint32_t count = 0; count < values_.size(); ++count)
      values_[count] = function_(count);
  }

  double operator()(std::uint32_t count) const {
    return count < values_.size() ? values_[count] : function_(count);
  }

 private:
  double (*function_)(double);
  std::array<double, 512> values_;
};

}  // namespace hamlet
