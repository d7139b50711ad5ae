#pragma once

#include <array>
#include <span>
#include <string_view>

#include "tests/support/site.hpp"

/// The experiments behind docs/accuracy.md. Each prints its figures and checks them against a
/// bound.
namespace hamlet::test {

struct Corpus {
  std::string_view name;
  Examples all;  ///< In the order of its index.

  std::span<const Example> get_first_half() const { return std::span(all).first(all.size() / 2); }
  std::span<const Example> get_second_half() const {
    return std::span(all).subspan(all.size() / 2);
  }
};

Corpus read_corpus(std::string_view name);

/// Returns the four that have both labels, SpamAssassin's first. They are read once.
const std::array<Corpus, 4>& get_public_corpora();

Examples select_label(Label label, std::span<const Example> examples);
Examples concatenate_examples(std::span<const Example> first, std::span<const Example> second);

/// Classifies `traffic` in order, and trains on each error at once.
Evaluation deliver_with_reports(Site& site, std::span<const Example> traffic);

}  // namespace hamlet::test
