#pragma once

#include <cstdint>
#include <string_view>

#include "classifier/html/name_hash.hpp"
#include "classifier/html/style.hpp"

/// The table of known elements. Thread-safe.
namespace hamlet::html {

/// Element categories for tree construction. https://html.spec.whatwg.org/multipage/parsing.html
enum ElementFlag : std::uint16_t {
  void_element = 1U << 0U,  ///< Has no end tag.
  raw_text = 1U << 1U,      ///< Contains text and no tags.
  metadata = 1U << 2U,      ///< Does not begin the body.
  formatting = 1U << 3U,    ///< Is reopened after being closed implicitly.
  special = 1U << 4U,       ///< The end tag of an inline element cannot close it.
  closes_p = 1U << 5U,
  heading = 1U << 6U,
  scope_boundary = 1U << 7U,  ///< Tags in it close no element outside it.
  table_part = 1U << 8U,
  table_container = 1U << 9U,  ///< Contains only table parts. Other nodes are foster-parented.
  hides_children = 1U << 10U,  ///< Its children are never rendered.
  foreign = 1U << 11U,         ///< SVG or MathML.
  exits_foreign = 1U << 12U,
  image = 1U << 13U,
};

struct Element {
  std::string_view name;  ///< Lower case.
  unsigned flags = 0;
  Declarations defaults;  ///< From the user agent style sheet.

  bool has_flag(unsigned mask) const { return (flags & mask) != 0; }
};

/// An unknown `name` gives a plain inline element.
const Element& get_element(NameHash name);

/// Like get_element(), for a tag inside <svg>.
const Element& get_foreign_element(NameHash name);

}  // namespace hamlet::html
