#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "classifier/html/tree.hpp"

namespace hamlet::html {

/// A parsed complex selector. Immutable after construction. https://www.w3.org/TR/selectors-4/
struct Selector {
  /// A simple selector or a combinator. Classes and ids are attributes.
  struct Step {
    enum class Kind : std::uint8_t { unknown, tag, attribute, child_index, combinator };

    Kind kind = Kind::unknown;
    char symbol = 0;  ///< The ">" of a combinator, or the "^" of "[href^=x]".
    NameHash name = 0;
    std::string value{};
    int child_index = 0;  ///< 1-based among its siblings, or -1 for the last.
    bool is_negated = false;

    /// Returns the hash of a tag, class or id that a matching element must have, or 0.
    NameHash get_key() const;
  };

  /// An unsupported construct, such as :hover, matches any element with Tribool::maybe.
  Selector(std::string_view text, WorkQuota& quota);

  Tribool match_element(const Node& element, WorkQuota& quota) const;

  /// Returns a Step::get_key() of the rightmost compound selector, or 0.
  NameHash get_key() const;

  std::vector<Step> steps;
  std::uint32_t specificity = 0;
  /// If false, browsers may consider the selector invalid and drop its whole selector list.
  bool is_supported = true;
};

}  // namespace hamlet::html
