#pragma once

#include <bitset>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "classifier/html/selector.hpp"

namespace hamlet::html {

/// The rules of a document's <style> elements, indexed for matching. Not thread-safe.
class StyleSheet {
 public:
  struct Block {
    Declarations declarations;
    std::string content;  ///< Generated content, as in ::before.
  };

  struct Match {
    std::pair<std::uint32_t, std::size_t> precedence;  ///< Specificity, then source order.
    const Block* block = nullptr;
    Tribool applies = Tribool::yes;
  };

  StyleSheet(const Tree& tree, WorkQuota& quota);

  /// Returns the rules that may apply to `element`, in ascending precedence. The result is valid
  /// until the next call.
  std::span<const Match> find_matches(const Node& element);

 private:
  struct Rule {
    Selector selector;
    Match match;
  };

  void parse_rules(std::string_view& css, Tribool applies, int depth);
  void parse_block(std::string_view& css, std::string_view selectors, Tribool applies, int depth);

  WorkQuota& quota_;
  /// A Bloom filter of the elements' keys. Most rules of a template match none and are skipped.
  std::bitset<4096> key_filter_{1};
  std::deque<Block> blocks_;
  boost::unordered_flat_map<NameHash, std::vector<Rule>> rules_;  ///< By selector key.
  std::vector<Match> matches_;
};

}  // namespace hamlet::html
