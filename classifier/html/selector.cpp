#include "classifier/html/selector.hpp"

#include <algorithm>
#include <ranges>
#include <span>

#include "classifier/html/css_syntax.hpp"

namespace hamlet::html {
namespace {

using Step = Selector::Step;
using Kind = Step::Kind;

constexpr std::size_t max_selector_steps = 100;  ///< Bounds the recursion in matching.

bool starts_with_any(std::string_view text, std::string_view characters) {
  return !text.empty() && characters.contains(text.front());
}

Step parse_attribute_selector(std::string_view text) {
  const std::string name = css::take_identifier(text);
  Step step{.kind = Kind::attribute, .name = hash_name(name)};
  css::skip_space(text);
  if (starts_with_any(text, "=~^$*")) {
    step.symbol = text.front();
    if (step.symbol != '=') text.remove_prefix(1);
    if (!css::skip_char(text, '=')) return {};
    css::skip_space(text);
    const auto quoted = css::take_string(text);
    step.value = quoted ? *quoted : css::take_identifier(text);
    if (step.value.empty()) return {};
  }
  return name.empty() || !text.empty() ? Step{} : step;
}

Step take_simple_selector(std::string_view& text, bool may_negate);

Step take_pseudo_selector(std::string_view& text, bool may_negate) {
  const bool is_element = css::skip_char(text, ':');
  const NameHash name = hash_name(css::take_identifier(text));
  std::string_view argument =
      css::skip_char(text, '(') ? css::take_item(text, css::delimiter_set<')'>) : "";
  Step step;
  if (name == "not"_name && may_negate && !argument.empty()) {
    step = take_simple_selector(argument, false);
    step.is_negated = true;
  } else if (name == "first-child"_name || name == "last-child"_name) {
    step = {.kind = Kind::child_index, .child_index = name == "first-child"_name ? 1 : -1};
  } else if (name == "nth-child"_name && argument.size() == 1 && ascii::is_digit(argument[0])) {
    return {.kind = is_element ? Kind::unknown : Kind::child_index,
            .child_index = argument[0] - '0'};
  }
  return is_element || !argument.empty() ? Step{} : step;
}

/// Consumes at least one byte of `text`.
Step take_simple_selector(std::string_view& text, bool may_negate) {
  if (const std::string tag = css::take_identifier(text); !tag.empty()) {
    return {.kind = Kind::tag, .name = hash_name(tag)};
  }
  const char symbol = text.front();
  text.remove_prefix(1);
  if (symbol == '*') return {Kind::tag};
  if (symbol == '[') return parse_attribute_selector(css::take_item(text, css::delimiter_set<']'>));
  if (symbol == ':') return take_pseudo_selector(text, may_negate);
  std::string name = css::take_identifier(text);
  if (name.empty() || (symbol != '.' && symbol != '#')) return {};
  return {Kind::attribute, symbol, symbol == '.' ? "class"_name : "id"_name, std::move(name)};
}

std::uint32_t get_specificity(const Step& step) {
  if (step.kind == Kind::unknown) return 1U << 24U;  // May exceed any other.
  if (step.kind == Kind::tag) return step.name == 0 ? 0 : 1;
  return step.symbol == '#' ? 1U << 16U : 1U << 8U;
}

/// Whether `value` satisfies the attribute selector `step`. `is_equal` compares two characters.
bool match_attribute(const Step& step, std::string_view value, auto is_equal) {
  const auto is_expected = [&](std::string_view part) {
    return std::ranges::equal(part, step.value, is_equal);
  };
  const std::size_t size = step.value.size();
  if (step.symbol == '^') return is_expected(value.substr(0, size));
  if (step.symbol == '$') return is_expected(value.substr(value.size() - size));
  if (step.symbol == '*') return !std::ranges::search(value, step.value, is_equal).empty();
  if (step.symbol != '.' && step.symbol != '~') return step.symbol == 0 || is_expected(value);
  for (; !value.empty(); ascii::take_while(value, ascii::is_space)) {
    if (is_expected(ascii::take_before(value, ascii::is_space))) return true;
  }
  return false;
}

const Node* find_sibling_element(const Node& node, Node* Node::* direction, WorkQuota& quota) {
  const Node* sibling = node.*direction;
  for (; sibling && !sibling->element; sibling = sibling->*direction) quota.charge_steps();
  return sibling;
}

Tribool match_simple_selector(const Step& step, const Node& element, WorkQuota& quota) {
  if (step.kind == Kind::tag) return to_tribool(step.name == 0 || step.name == element.name);
  if (step.kind == Kind::child_index) {
    if (element.parent && element.parent->has_uncertain_scope) return Tribool::maybe;
    const auto direction = step.child_index < 0 ? &Node::next : &Node::previous;
    int remaining = std::abs(step.child_index);
    for (const Node* node = &element; node && remaining >= 0;
         node = find_sibling_element(*node, direction, quota))
      --remaining;
    return to_tribool(remaining == 0);
  }
  if (step.kind != Kind::attribute) return Tribool::maybe;
  const auto value = element.get_attribute(step.name);
  quota.charge_steps(element.attributes.size() / 16);
  if (!value || value->size() < step.value.size()) return Tribool::no;
  quota.charge_steps(value->size() * (step.symbol == '*' ? step.value.size() : 1) / 16);
  const auto is_equal_ignoring_case = [](char a, char b) {
    return ascii::to_lower(a) == ascii::to_lower(b);
  };
  if (!match_attribute(step, *value, is_equal_ignoring_case)) return Tribool::no;
  return match_attribute(step, *value, std::equal_to()) ? Tribool::yes : Tribool::maybe;
}

/// Matches from right to left, as browsers do.
Tribool match_steps(std::span<const Step> steps, const Node& element, WorkQuota& quota) {
  Tribool result = element.has_uncertain_scope ? Tribool::maybe : Tribool::yes;
  for (; !steps.empty() && steps.back().kind != Kind::combinator;
       steps = steps.first(steps.size() - 1)) {
    quota.charge_steps();
    const Tribool simple = match_simple_selector(steps.back(), element, quota);
    result = logical_and(result, steps.back().is_negated ? logical_not(simple) : simple);
    if (result == Tribool::no) return result;
  }
  if (steps.empty()) return result;
  const char symbol = steps.back().symbol;
  Tribool related = Tribool::no;
  for (const Node* other = &element; related < result;) {
    other = symbol == ' ' || symbol == '>' ? other->parent
                                           : find_sibling_element(*other, &Node::previous, quota);
    if (!other) break;
    related = logical_or(related, match_steps(steps.first(steps.size() - 1), *other, quota));
    if (symbol == '>' || symbol == '+') break;
  }
  return logical_and(result, related);
}

}  // namespace

Selector::Selector(std::string_view text, WorkQuota& quota) {
  steps.reserve(4);
  css::skip_space(text);
  for (bool starts_compound = true; !text.empty() || starts_compound;) {
    quota.charge_objects(2);
    if (steps.size() >= max_selector_steps) throw ComplexityError();
    Step step = text.empty() ? Step{} : take_simple_selector(text, true);
    if (step.kind == Kind::tag && !step.is_negated && !starts_compound) step = {};
    is_supported = is_supported && step.kind != Kind::unknown;
    specificity += get_specificity(step);
    steps.push_back(std::move(step));
    const bool has_space = css::skip_space(text);
    const char symbol = starts_with_any(text, ">+~") ? text.front() : ' ';
    starts_compound = css::skip_char(text, symbol) || (has_space && !text.empty());
    if (starts_compound) steps.push_back({Kind::combinator, symbol});
    css::skip_space(text);
  }
}

Tribool Selector::match_element(const Node& element, WorkQuota& quota) const {
  return match_steps(steps, element, quota);
}

NameHash Step::get_key() const {
  if (is_negated) return 0;
  if (kind == Kind::tag) return name;
  const bool is_whole =
      starts_with_any({&symbol, 1}, ".#~=") && std::ranges::none_of(value, ascii::is_space);
  return is_whole && (name == "class"_name || name == "id"_name) ? hash_name(value) : 0;
}

NameHash Selector::get_key() const {
  for (const Step& step : std::views::reverse(steps)) {
    if (step.kind == Kind::combinator) break;
    if (const NameHash key = step.get_key(); key != 0) return key;
  }
  return 0;
}

}  // namespace hamlet::html
