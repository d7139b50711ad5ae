#pragma once

#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

#include "classifier/html/elements.hpp"
#include "classifier/html/tokenizer.hpp"
#include "classifier/html/work_quota.hpp"

namespace hamlet::html {

/// An element or a text node.
struct Node {
  const Element* element = nullptr;  ///< Null for a text node.
  NameHash name = 0;
  std::span<const Attribute> attributes{};  ///< Character references are decoded.
  std::string_view text{};                  ///< Character references are not decoded.
  /// Browsers may close the element before some of its children, which then lack its style.
  bool has_uncertain_scope = false;

  Node* parent = nullptr;
  Node* first_child = nullptr;
  Node* last_child = nullptr;
  Node* previous = nullptr;
  Node* next = nullptr;

  bool has_flag(unsigned mask) const { return element->has_flag(mask); }
  auto get_attribute(NameHash attribute_name) const {
    return find_attribute(attributes, attribute_name);
  }
};

/// The DOM that a browser builds with scripting disabled, including implied end tags and foster
/// parenting. It borrows text from `html` and is immutable after construction.
/// https://html.spec.whatwg.org/multipage/parsing.html#tree-construction
struct Tree {
  Tree(std::string_view html, WorkQuota& quota);

  Node* root = nullptr;
  Tribool quirks = Tribool::yes;           ///< Whether browsers use quirks mode.
  std::vector<const Node*> elements;       ///< In source order.
  std::vector<std::string_view> comments;  ///< Conditional comments, which Outlook renders.
  std::pmr::monotonic_buffer_resource arena{64 * 1024};
};

}  // namespace hamlet::html
