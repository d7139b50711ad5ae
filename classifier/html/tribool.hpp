#pragma once

#include <algorithm>
#include <cstdint>

namespace hamlet::html {

/// Kleene's three-valued logic: whether a condition is true in no client, in some or in all. A
/// `maybe` condition can make text visible, but never hide it.
enum class Tribool : std::uint8_t { no, maybe, yes };

constexpr Tribool to_tribool(bool value) { return value ? Tribool::yes : Tribool::no; }
constexpr Tribool logical_and(Tribool a, Tribool b) { return std::min(a, b); }
constexpr Tribool logical_or(Tribool a, Tribool b) { return std::max(a, b); }
constexpr Tribool logical_not(Tribool a) {
  return a == Tribool::maybe ? a : to_tribool(a == Tribool::no);
}

}  // namespace hamlet::html
