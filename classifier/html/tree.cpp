#include "classifier/html/tree.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include "classifier/html/entities.hpp"
#include "classifier/limits.hpp"

namespace hamlet::html {
namespace {

template <NameHash... names>
constexpr auto is_named = [](const Node& node) { return ((node.name == names) || ...); };
template <unsigned flags>
constexpr auto has_flags = [](const Node& node) { return node.has_flag(flags); };

bool is_button_scope_boundary(const Node& node) {
  return node.has_flag(scope_boundary) || node.name == "button"_name;
}
bool is_list_item_boundary(const Node& node) {
  return node.has_flag(special) && !is_named<"address"_name, "div"_name, "p"_name>(node);
}

/// Legacy doctypes give Tribool::maybe, since only some of them select quirks mode.
Tribool detect_quirks_mode(std::string_view doctype) {
  const bool is_modern = ascii::equals(ascii::trim(doctype), "!doctype html") ||
                         ascii::starts_with(doctype, "!doctype html public \"-//w3c//dtd xhtml 1");
  return is_modern ? Tribool::no : Tribool::maybe;
}

/// Returns the work quota steps for one pass over the attributes of `element`.
std::size_t get_attribute_cost(const Node& element) {
  std::size_t cost = 1;
  for (const Attribute& attribute : element.attributes) cost += 1 + attribute.value.size() / 8;
  return cost;
}

void attach_child(Node& parent, Node& child, Node* before = nullptr) {
  child.parent = &parent;
  child.next = before;
  child.previous = before ? before->previous : parent.last_child;
  (child.previous ? child.previous->next : parent.first_child) = &child;
  (before ? before->previous : parent.last_child) = &child;
}

class TreeBuilder {
 public:
  TreeBuilder(std::string_view html, Tree& tree, WorkQuota& quota)
      : tokenizer_(html), tree_(tree), quota_(quota) {}

  void build_tree() {
    open_elements_.push_back(tree_.root = &make_element("html"_name));
    attach_child(*tree_.root, head_);
    open_element(make_element("body"_name));
    for (bool is_first = true; !tokenizer_.is_at_end();) {
      add_text(tokenizer_.take_text(is_in_foreign_content()));
      const Tag& tag = tokenizer_.take_tag(is_in_foreign_content());
      if (ascii::starts_with(tag.comment, "!--[if")) tree_.comments.push_back(tag.comment);
      const bool is_doctype = ascii::starts_with(tag.comment, "!doctype");
      if (is_doctype && is_first && !is_in_body_) tree_.quirks = detect_quirks_mode(tag.comment);
      is_first = is_first && !is_doctype && tag.name == 0;
      if (tag.name != 0) tag.is_end ? handle_end_tag(tag.name) : handle_start_tag(tag);
    }
  }

 private:
  using Depth = std::optional<std::size_t>;

  Node& get_current() const { return *open_elements_.back(); }
  bool is_in_foreign_content() const {
    return get_current().has_flag(foreign) && !get_current().has_flag(scope_boundary);
  }

  Node& make_node(const Node& node) {
    quota_.charge_objects();
    return *allocator_.new_object<Node>(node);
  }
  Node& make_element(NameHash name) {
    Node& node = make_node({&get_element(name), name});
    tree_.elements.push_back(&node);
    return node;
  }

  void add_attributes(Node& node, std::span<const Attribute> added) {
    const std::size_t count = node.attributes.size() + added.size();
    if (count >= max_attributes) throw ComplexityError();
    quota_.charge_steps(4 * count);
    const std::span merged(allocator_.allocate_object<Attribute>(count), count);
    auto next = std::ranges::copy(node.attributes, merged.begin()).out;
    for (const auto& [name, value] : added) *next++ = {name, decode_attribute(value)};
    node.attributes = merged;
  }

  std::string_view decode_attribute(std::string_view value) {
    if (!value.contains('&')) return value;
    buffer_.clear();
    decode_entities(value, buffer_, EntityContext::attribute);
    char* const copy = allocator_.allocate_object<char>(buffer_.size());
    return {copy, std::ranges::copy(buffer_, copy).out};
  }

  /// Returns the depth of the innermost open element that satisfies `is_target`.
  Depth find_open(auto is_target) const { return find_open(is_target, has_flags<0>); }

  /// Like the above, but stops at an element that satisfies `is_barrier`.
  Depth find_open(auto is_target, auto is_barrier) const {
    for (std::size_t depth = open_elements_.size(); depth-- > 0; quota_.charge_steps()) {
      if (is_target(*open_elements_[depth])) return depth;
      if (is_barrier(*open_elements_[depth])) break;
    }
    return std::nullopt;
  }

  void insert_node(Node& node) {
    Node* parent = &get_current();
    const bool is_valid_in_table =
        node.element != nullptr &&
        (node.has_flag(table_part | metadata) || node.name == "form"_name);
    Node* before = nullptr;
    if (parent->has_flag(table_container) && !is_valid_in_table) {
      before = open_elements_[*find_open(is_named<"table"_name>)];
      parent = before->parent;
    }
    attach_child(*parent, node, before);
  }

  void open_element(Node& element) {
    if (open_elements_.size() > max_html_depth) throw ComplexityError();
    const bool is_in_head =
        element.has_flag(metadata) && !is_in_body_ && open_elements_.size() == 2;
    is_in_head ? attach_child(head_, element) : insert_node(element);
    open_elements_.push_back(&element);
    if (element.has_flag(scope_boundary) && !element.has_flag(table_container)) {
      pending_formatting_.emplace_back();
    }
  }

  /// Closes the element at `depth` and its descendants. Returns whether `depth` has a value.
  bool close_element(Depth depth) {
    for (; depth && open_elements_.size() > *depth; open_elements_.pop_back()) {
      if (get_current().has_flag(scope_boundary) && !get_current().has_flag(table_container)) {
        pending_formatting_.pop_back();
      }
      if (!get_current().has_flag(formatting)) continue;
      // The standard's Noah's Ark clause: a <font> left open in every paragraph does not
      // accumulate.
      const auto is_duplicate = [&](const Node* other) {
        quota_.charge_steps(get_attribute_cost(*other));
        return other->name == get_current().name &&
               std::ranges::equal(other->attributes, get_current().attributes);
      };
      auto& pending = pending_formatting_.back();
      if (std::ranges::count_if(pending, is_duplicate) < 3) pending.push_back(&get_current());
    }
    return depth.has_value();
  }

  void reopen_formatting() {
    for (auto& pending = pending_formatting_.back(); !pending.empty(); pending.pop_back()) {
      quota_.charge_steps(get_attribute_cost(*pending.back()));
      open_element(
          make_node({pending.back()->element, pending.back()->name, pending.back()->attributes}));
    }
  }

  /// Where browsers run the adoption agency algorithm, this only sets `has_uncertain_scope`.
  void close_formatting(NameHash name) {
    auto& pending = pending_formatting_.back();
    quota_.charge_steps(pending.size());
    if (const auto found = std::ranges::find(pending, name, &Node::name); found != pending.end()) {
      pending.erase(found);
    } else if (const Depth depth = find_open([&](const Node& node) { return node.name == name; },
                                             has_flags<scope_boundary>)) {
      const std::size_t block = *find_open(has_flags<special>);
      close_element(std::max(*depth, block) + 1);
      for (std::size_t i = std::max(*depth, block) + 1; i-- > *depth;) {
        if (i > *depth && open_elements_[i]->has_flag(special | formatting)) continue;
        open_elements_[i]->has_uncertain_scope =
            open_elements_[i]->has_uncertain_scope || block > *depth;
        open_elements_.erase(open_elements_.begin() + static_cast<std::ptrdiff_t>(i));
      }
    }
  }

  void add_text(std::string_view text) {
    if (!std::ranges::all_of(text, ascii::is_space)) {
      is_in_body_ = true;
      tokenizer_.disable_recovery();
    } else if (text.empty() || !is_in_body_ || get_current().has_flag(table_container)) {
      return;
    }
    reopen_formatting();
    insert_node(make_node({.text = text}));
  }

  void handle_start_tag(const Tag& tag) {
    if (tag.name == "head"_name || tag.name == "frameset"_name) return;
    if (tag.name == "html"_name || tag.name == "body"_name) {
      is_in_body_ = is_in_body_ || tag.name == "body"_name;
      Node& first = *open_elements_[tag.name == "html"_name ? 0 : 1];
      if (!find_open(is_named<"template"_name>)) add_attributes(first, tag.attributes);
      return;
    }
    Node& node = make_element(tag.name);
    add_attributes(node, tag.attributes);
    while (is_in_foreign_content() && node.has_flag(exits_foreign)) open_elements_.pop_back();
    if (is_in_foreign_content()) {
      node.element = &get_foreign_element(tag.name);
    } else if (!apply_implied_tags(node)) {
      return;
    }
    is_in_body_ = is_in_body_ || !node.has_flag(metadata);
    node.has_uncertain_scope = is_named<"noscript"_name, "form"_name>(node);

    const bool is_empty = node.has_flag(void_element) ||
                          (node.has_flag(foreign) && tag.is_self_closing) ||
                          (node.name == "form"_name &&
                           find_open(has_flags<table_container>, has_flags<scope_boundary>));
    open_element(node);
    if (node.has_flag(raw_text)) {
      attach_child(node, make_node({.text = tokenizer_.take_raw_content(node.element->name)}));
    }
    if (node.has_flag(raw_text) || is_empty) close_element(open_elements_.size() - 1);
  }

  /// Closes and opens the elements that the start tag of `node` implies. Returns false if the tag
  /// must be ignored.
  bool apply_implied_tags(const Node& node) {
    if (node.has_flag(table_part)) return apply_implied_table_tags(node);
    const auto has_same_name = [&](const Node& other) { return other.name == node.name; };
    switch (node.name) {
      case "a"_name:
      case "nobr"_name:
        close_formatting(node.name);
        break;
      case "li"_name:
        close_element(find_open(has_same_name, is_list_item_boundary));
        break;
      case "dd"_name:
      case "dt"_name:
        close_element(find_open(is_named<"dd"_name, "dt"_name>, is_list_item_boundary));
        break;
      case "rp"_name:
      case "rt"_name:
        close_element(find_open(is_named<"rp"_name, "rt"_name>, is_list_item_boundary));
        break;
      case "option"_name:
      case "optgroup"_name:
        close_element(find_open(has_same_name, has_flags<special>));
        break;
      case "button"_name:
      case "table"_name:
        close_element(find_open(has_same_name, has_flags<scope_boundary>));
        break;
      case "select"_name:
        if (close_element(find_open(has_same_name, has_flags<scope_boundary>))) return false;
        break;
      case "form"_name:
        if (find_open(has_same_name, has_flags<hides_children>)) return false;
        break;
      default:
        break;
    }
    if (node.has_flag(closes_p) || (node.name == "table"_name && tree_.quirks != Tribool::yes)) {
      close_element(find_open(is_named<"p"_name>, is_button_scope_boundary));
      if (node.has_flag(heading) && get_current().has_flag(heading)) {
        close_element(open_elements_.size() - 1);
      }
    } else if (!node.has_flag(metadata | raw_text | table_container)) {
      reopen_formatting();
    }
    return true;
  }

  bool apply_implied_table_tags(const Node& part) {
    Depth depth = find_open(is_named<"table"_name>, is_named<"template"_name>);
    if (!depth) return false;
    const auto enter_table_level = [&](NameHash implied) {
      ++*depth;
      if (*depth < open_elements_.size() && open_elements_[*depth]->has_flag(table_container)) {
        return;
      }
      close_element(depth);
      open_element(make_element(implied));
    };
    if (is_named<"tr"_name, "td"_name, "th"_name>(part)) enter_table_level("tbody"_name);
    if (is_named<"td"_name, "th"_name>(part)) enter_table_level("tr"_name);
    return close_element(*depth + 1);
  }

  void handle_end_tag(NameHash name) {
    if (name == "html"_name || name == "body"_name) return;
    const auto has_same_name = [&](const Node& node) { return node.name == name; };
    const auto is_html = [](const Node& node) { return !node.has_flag(foreign); };
    if (close_element(find_open(
            [&](const Node& node) { return !is_html(node) && has_same_name(node); }, is_html))) {
      return;
    }
    const Element& element = get_element(name);
    if (element.has_flag(formatting)) {
      close_formatting(name);
    } else if (const Depth form = name == "form"_name
                                      ? find_open(has_same_name, has_flags<scope_boundary>)
                                      : Depth()) {
      while (is_named<"p"_name, "li"_name, "dd"_name, "dt"_name>(get_current())) {
        open_elements_.pop_back();
      }
      open_elements_.erase(open_elements_.begin() +
                           static_cast<std::ptrdiff_t>(*form));  // Descendants stay open.
    } else if (name == "template"_name) {
      close_element(find_open(has_same_name));
    } else if (element.has_flag(table_part | table_container)) {
      close_element(find_open(has_same_name, is_named<"table"_name, "template"_name>));
    } else if (element.has_flag(heading)) {
      close_element(find_open(has_flags<heading>, has_flags<scope_boundary>));
    } else if (name == "p"_name || name == "br"_name) {
      if (!close_element(find_open(has_same_name, is_button_scope_boundary))) {
        insert_node(make_element(name));
      }
    } else {
      close_element(element.has_flag(special) ? find_open(has_same_name, has_flags<scope_boundary>)
                                              : find_open(has_same_name, has_flags<special>));
    }
  }

  Tokenizer tokenizer_;
  Tree& tree_;
  WorkQuota& quota_;
  std::pmr::polymorphic_allocator<> allocator_{&tree_.arena};
  Node& head_ = make_element("head"_name);
  std::vector<Node*> open_elements_;
  /// For the document and each open scope boundary: the implicitly closed formatting elements,
  /// innermost first. They are reopened before the next text.
  std::vector<std::vector<Node*>> pending_formatting_{1};
  std::string buffer_;
  bool is_in_body_ = false;
};

}  // namespace

Tree::Tree(std::string_view html, WorkQuota& quota) {
  TreeBuilder(html, *this, quota).build_tree();
}

}  // namespace hamlet::html
