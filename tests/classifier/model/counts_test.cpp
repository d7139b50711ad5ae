#include "classifier/model/counts.hpp"

#include <algorithm>
#include <map>
#include <random>
#include <utility>

#include <doctest/doctest.h>

namespace hamlet {
namespace {

struct Example {
  Label label;
  std::vector<Token> tokens;
};

/// Messages over a small vocabulary. Some of it is crowded at the very end of a table.
std::vector<Example> generate_samples(std::mt19937_64& random) {
  std::vector<Token> vocabulary(3000);
  for (Token& token : vocabulary) {
    token = random() % 20 == 0 ? ~Token{1} - random() % 99999 : random();
  }
  std::ranges::sort(vocabulary);
  vocabulary.erase(std::ranges::unique(vocabulary).begin(), vocabulary.end());
  std::vector<Example> samples(60);
  for (Example& sample : samples) {
    sample.label = both_labels[random() % 2];
    std::ranges::sample(vocabulary, std::back_inserter(sample.tokens), 100, random);
    std::ranges::shuffle(sample.tokens, random);
  }
  return samples;
}

std::vector<TokenCount> list_counts(const Counts& counts) {
  std::vector<TokenCount> all;
  const auto keep = [&](auto page) { all.insert(all.end(), page.begin(), page.end()); };
  for (std::size_t shard = 0; shard < Counts::shard_count; ++shard) {
    counts.for_each_page(shard, 7, keep);
  }
  return all;
}

std::vector<TokenCount> recount_tokens(std::span<const Example> samples) {
  std::map<Token, ClassCounts> counts;
  for (const auto& [label, tokens] : samples) {
    for (const Token token : tokens) ++counts[token][label];
  }
  std::vector<TokenCount> all;
  all.reserve(counts.size());
  for (const auto& [token, token_counts] : counts) all.push_back({token, token_counts});
  return all;
}

Counts build_counts(std::span<const Example> samples) {
  Counts counts;
  for (const auto& [label, tokens] : samples) counts.add(label, tokens);
  return counts;
}

TEST_CASE("Counts: any order gives the same sums and removal is exact") {
  for (unsigned seed = 0; seed < 10; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    std::vector<Example> samples = generate_samples(random);
    Counts counts = build_counts(samples);
    std::ranges::shuffle(samples, random);
    CHECK(list_counts(counts) == recount_tokens(samples));

    for (; samples.size() > 20; samples.pop_back()) {
      const auto& [label, tokens] = samples.back();
      const Frequencies predicted = leave_out(counts.look_up(tokens), label);
      counts.remove(label, tokens);
      CHECK(counts.look_up(tokens).counts == predicted.counts);
      CHECK(counts.get_totals() == predicted.totals);
    }
    CHECK(list_counts(counts) == recount_tokens(samples));
    CHECK(counts.get_totals() == build_counts(samples).get_totals());
  }
}

TEST_CASE("Counts: are restored from their pages") {
  std::mt19937_64 random(1);
  const Counts counts = build_counts(generate_samples(random));
  Counts restored(counts.get_totals());
  for (std::size_t shard = 0; shard < Counts::shard_count; ++shard) {
    counts.for_each_page(shard, 100, [&](auto page) { restored.restore(page); });
  }
  CHECK(restored.get_totals() == counts.get_totals());
  CHECK(list_counts(restored) == list_counts(counts));
}

TEST_CASE("Counts: a token takes at most 32 bytes at any size past a small model's") {
  std::mt19937_64 random(1);
  Counts counts;
  std::vector<Token> tokens(10'000);
  for (int round = 0; round < 60; ++round) {
    std::ranges::generate(tokens, std::ref(random));
    counts.grow_tables([](const auto& swap) { swap(); });
    counts.add(Label::ham, tokens);
    CHECK(counts.look_up(tokens).counts == std::vector<ClassCounts>(tokens.size(), {1, 0}));
    if (round > 2) {
      CHECK(std::cmp_less_equal(counts.get_memory_bytes(), 32 * counts.get_totals().vocabulary));
    }
  }
}

}  // namespace
}  // namespace hamlet
