#include "classifier/model/domain_weights.hpp"

#include <doctest/doctest.h>

namespace hamlet {
namespace {

struct DomainGroup {
  std::optional<DomainHash> domain;
  PerLabel<std::size_t> counts;
};

struct WeightTotals {
  std::vector<PerLabel<double>> by_group;
  double matched_share;
};

WeightTotals sum_weights(const std::vector<DomainGroup>& groups) {
  std::vector<SampleDomain> samples;
  std::vector<std::size_t> group_indexes;
  for (std::size_t index = 0; const auto& [domain, counts] : groups) {
    for (const Label label : both_labels)
      samples.insert(samples.end(), counts[label], {label, domain});
    group_indexes.resize(samples.size(), index++);
  }
  const DomainWeights weights = compute_domain_weights(samples);
  WeightTotals totals{std::vector<PerLabel<double>>(groups.size()), weights.matched_share};
  for (const auto& [index, weight] : weights.entries) {
    totals.by_group[group_indexes[index]][samples[index].label] += weight;
  }
  return totals;
}

TEST_CASE("compute_domain_weights: unmatched samples weigh at most 0.3 of the matched ones") {
  const WeightTotals totals = sum_weights({{1, {200, 100}}, {2, {0, 50'000}}, {3, {20, 0}}});
  CHECK(totals.by_group[0] == PerLabel<double>{200, 100});
  CHECK(totals.by_group[1].spam == doctest::Approx(30));
  CHECK(totals.by_group[2].ham == doctest::Approx(20));
  CHECK(totals.matched_share == doctest::Approx(100.0 / 50'100));
}

TEST_CASE("compute_domain_weights: a large model gives a bounded sample in the same proportions") {
  const WeightTotals totals = sum_weights({{1, {9000, 9000}}, {2, {0, 1000}}});
  CHECK(totals.by_group[0].ham == doctest::Approx(1000));
  CHECK(totals.by_group[0].spam == doctest::Approx(900));
  CHECK(totals.by_group[1].spam == doctest::Approx(100));
}

TEST_CASE("compute_domain_weights: a match needs ten samples of the other label") {
  CHECK(sum_weights({{1, {100, 9}}, {2, {0, 100}}}).matched_share == 0);
  CHECK(sum_weights({{1, {10, 6}}, {2, {0, 4}}}).matched_share == 0.6);
  CHECK(sum_weights({{1, {9, 6}}, {2, {1, 4}}}).matched_share == 0);
  CHECK(sum_weights({{1, {10, 10}}}).matched_share == 1);
  CHECK(sum_weights({}).matched_share == 0);
}

TEST_CASE("compute_domain_weights: a sample with no recorded domain matches every domain") {
  CHECK(sum_weights({{1, {100, 0}}, {std::nullopt, {0, 100}}}).matched_share == 1);
}

}  // namespace
}  // namespace hamlet
