#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>

namespace hamlet::html {

/// Thrown when a document exceeds a depth, size or work limit. render_text() catches it.
struct ComplexityError : std::exception {};

/// Bounds the work for one document, because tree construction and selector matching are not
/// inherently linear. Not thread-safe.
class WorkQuota {
 public:
  explicit WorkQuota(std::size_t html_bytes)
      : remaining_steps_(std::min<std::size_t>(200'000 + 8 * html_bytes, 6'000'000)) {}

  /// Throws ComplexityError if fewer than `steps` remain.
  void charge_steps(std::size_t steps = 1) {
    if (steps > remaining_steps_) throw ComplexityError();
    remaining_steps_ -= steps;
  }

  /// Charges for `objects` allocations, which bounds memory too.
  void charge_objects(std::size_t objects = 1) { charge_steps(16 * objects); }

 private:
  std::size_t remaining_steps_;
};

}  // namespace hamlet::html
