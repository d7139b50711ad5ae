#include "classifier/html/style_sheet.hpp"

#include <algorithm>
#include <utility>

#include "classifier/html/css_syntax.hpp"
#include "classifier/html/declarations.hpp"

namespace hamlet::html {
namespace {

constexpr int max_css_depth = 16;

/// The range of viewport widths and heights, in pixels.
constexpr float min_viewport_pixels = 150;
constexpr float max_viewport_pixels = 4000;

/// Evaluates a term such as "screen" or "(min-width: 600px)".
Tribool evaluate_media_term(std::string_view term) {
  if (ascii::is_one_of(term, {"all", "screen"})) return Tribool::yes;
  if (ascii::is_one_of(term, {"print", "speech"})) return Tribool::no;
  std::string_view feature = css::get_arguments(term, "").value_or("");
  const std::string_view name = ascii::trim(ascii::take_until(feature, ':'));
  const bool is_minimum = ascii::is_one_of(name, {"min-width", "min-height", "min-device-width"});
  const bool is_maximum = ascii::is_one_of(name, {"max-width", "max-height", "max-device-width"});
  const Value limit = parse_length(ascii::trim(feature)).value_or(Value{});
  if (is_minimum == is_maximum || limit.needs_quirks || limit.number == unbounded) {
    return Tribool::maybe;
  }
  if (limit.number < min_viewport_pixels) return to_tribool(is_minimum);
  return limit.number > max_viewport_pixels ? to_tribool(is_maximum) : Tribool::maybe;
}

Tribool evaluate_media_query(std::string_view query) {
  std::string_view word = css::take_word(query);
  const bool is_negated = ascii::equals(word, "not");
  if (is_negated || (ascii::equals(word, "only") && !query.starts_with('('))) {
    word = css::take_word(query);
  }
  Tribool applies = evaluate_media_term(word);
  while (!query.empty()) {
    if (!ascii::equals(css::take_word(query), "and") || !query.starts_with('(')) {
      return Tribool::maybe;
    }
    applies = logical_and(applies, evaluate_media_term(css::take_word(query)));
  }
  return is_negated ? logical_not(applies) : applies;
}

/// Evaluates `queries` over all supported viewports. https://www.w3.org/TR/mediaqueries-4/
Tribool evaluate_media_list(std::string_view queries) {
  std::string buffer;
  queries = css::normalize_value(queries, buffer);
  Tribool applies = to_tribool(queries.empty());
  while (!queries.empty())
    applies =
        logical_or(applies, evaluate_media_query(css::take_item(queries, css::delimiter_set<','>)));
  return applies;
}

/// Returns whether the rules in the at-rule with `prelude` apply.
Tribool evaluate_at_rule(std::string_view prelude) {
  const std::string name = css::take_identifier(prelude);
  if (ascii::equals(name, "media")) return evaluate_media_list(prelude);
  return ascii::is_one_of(name, {"supports", "layer", "container", "scope"}) ? Tribool::maybe
                                                                             : Tribool::no;
}

/// Skips whitespace, comments and the HTML comment delimiters that enclose legacy style sheets.
void skip_trivia(std::string_view& css) {
  for (css::skip_space(css); css.starts_with("<!--") || css.starts_with("-->");
       css::skip_space(css)) {
    css.remove_prefix(css.front() == '<' ? 4 : 3);
  }
}

void for_each_key(const Node& element, WorkQuota& quota, auto visit) {
  visit(element.name);
  for (auto [name, value] : element.attributes) {
    if (name != "id"_name && name != "class"_name) continue;
    quota.charge_steps(value.size() / 2);
    for (; !value.empty(); ascii::take_while(value, ascii::is_space)) {
      visit(hash_name(ascii::take_before(value, ascii::is_space)));
    }
  }
}

}  // namespace

StyleSheet::StyleSheet(const Tree& tree, WorkQuota& quota) : quota_(quota) {
  for (const Node* node : tree.elements) {
    for_each_key(*node, quota, [&](NameHash key) { key_filter_.set(key % key_filter_.size()); });
  }
  for (const Node* style : tree.elements) {
    if (style->name != "style"_name) continue;
    bool is_unconditional =
        ascii::is_one_of(style->get_attribute("type"_name).value_or(""), {"", "text/css"}) &&
        !style->get_attribute("title"_name);
    for (const Node* ancestor = style; ancestor;
         ancestor = ancestor->parent, quota.charge_steps()) {
      is_unconditional = is_unconditional && !ancestor->has_flag(hides_children) &&
                         ancestor->name != "noscript"_name;
    }
    const Tribool applies =
        logical_and(is_unconditional ? Tribool::yes : Tribool::maybe,
                    evaluate_media_list(style->get_attribute("media"_name).value_or("")));
    for (const Node* child = style->first_child; child && applies != Tribool::no;
         child = child->next) {
      std::string_view css = child->text;
      parse_rules(css, applies, 0);
    }
  }
}

void StyleSheet::parse_rules(std::string_view& css, Tribool applies, int depth) {
  if (depth > max_css_depth) throw ComplexityError();
  for (skip_trivia(css); !css.empty() && (depth == 0 || !css::skip_char(css, '}'));
       skip_trivia(css)) {
    const bool is_at_rule = css::skip_char(css, '@');
    // At the top level, a stray brace or semicolon is part of the selector and invalidates it.
    const css::Delimiters& top_level =
        is_at_rule ? css::delimiter_set<';', '{'> : css::delimiter_set<'{'>;
    const css::Delimiters& nested =
        is_at_rule ? css::delimiter_set<';', '{', '}'> : css::delimiter_set<'{', '}'>;
    const std::string_view prelude = css::take_before(css, depth == 0 ? top_level : nested);
    if (!css::skip_char(css, '{')) {
      css::skip_char(css, ';');
    } else if (!is_at_rule) {
      parse_block(css, prelude, applies, depth);
    } else if (const Tribool inner = logical_and(applies, evaluate_at_rule(prelude));
               inner != Tribool::no) {
      parse_rules(css, inner, depth + 1);
    } else {
      css::take_item(css, css::delimiter_set<'}'>);
    }
  }
}

void StyleSheet::parse_block(std::string_view& css, std::string_view selectors, Tribool applies,
                             int depth) {
  if (depth > max_css_depth) throw ComplexityError();
  std::vector<Selector> selector_list;
  const auto is_present = [&](const Selector::Step& step) {
    return key_filter_[step.get_key() % key_filter_.size()];
  };
  do {
    Selector selector(css::take_before(selectors, css::delimiter_set<','>), quota_);
    if (!selector.is_supported) applies = Tribool::maybe;
    if (std::ranges::all_of(selector.steps, is_present)) {
      selector_list.push_back(std::move(selector));
    }
  } while (css::skip_char(selectors, ','));
  if (selector_list.empty()) {
    css::take_item(css, css::delimiter_set<'}'>);
    return;
  }
  Block block;
  for (; !css.empty() && !css::skip_char(css, '}'); css::skip_char(css, ';')) {
    css::skip_space(css);
    std::string_view item = css::take_before(css, css::delimiter_set<';', '{', '}'>);
    if (css::skip_char(css, '{')) {
      parse_block(css, "&", applies, depth + 1);  // A nested rule, which may match anything.
    } else if (ascii::starts_with(item, "content")) {
      while (ascii::take_before(item, [](char c) { return c == '"' || c == '\''; }),
             !item.empty()) {
        block.content += *css::take_string(item);
      }
    } else {
      add_declaration(item, block.declarations);
    }
  }
  if (block.declarations.empty() && block.content.empty()) return;
  quota_.charge_objects(1 + block.declarations.size() / 4);
  blocks_.push_back(std::move(block));
  for (Selector& selector : selector_list) {
    const Match match{{selector.specificity, blocks_.size()}, &blocks_.back(), applies};
    auto& bucket = rules_[selector.get_key()];
    bucket.push_back({std::move(selector), match});
  }
}

std::span<const StyleSheet::Match> StyleSheet::find_matches(const Node& element) {
  matches_.clear();
  const auto match_bucket = [&](NameHash key) {
    const auto bucket = rules_.find(key);
    if (bucket == rules_.end()) return;
    for (const auto& [selector, match] : bucket->second) {
      const Tribool applies = logical_and(match.applies, selector.match_element(element, quota_));
      // An uncertain match does not make the text of <style> or <title> visible.
      if (applies == Tribool::no || (applies == Tribool::maybe && element.has_flag(metadata))) {
        continue;
      }
      quota_.charge_steps(1 + match.block->declarations.size() + match.block->content.size());
      matches_.push_back({match.precedence, match.block, applies});
    }
  };
  match_bucket(0);
  for_each_key(element, quota_, match_bucket);
  std::ranges::sort(matches_, {}, &Match::precedence);
  return matches_;
}

}  // namespace hamlet::html
