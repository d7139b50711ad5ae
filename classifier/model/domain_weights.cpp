#include "classifier/model/domain_weights.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <ranges>
#include <utility>

#include "classifier/model/hyperparameters.hpp"

namespace hamlet {
namespace {

/// The indexes of one label's samples.
struct Partition {
  std::vector<std::size_t> matched;
  std::vector<std::size_t> unmatched;

  double compute_matched_share() const {
    const std::size_t count = std::max<std::size_t>(1, matched.size() + unmatched.size());
    return static_cast<double>(matched.size()) / static_cast<double>(count);
  }
};

PerLabel<Partition> partition_samples(std::span<const SampleDomain> samples) {
  std::map<std::optional<DomainHash>, PerLabel<std::int64_t>> counts;
  for (const auto& [label, domain] : samples) ++counts[domain][label];
  const PerLabel<std::int64_t> wildcard_counts = counts[std::nullopt];

  PerLabel<Partition> partitions;
  for (const auto& [index, sample] : std::views::enumerate(samples)) {
    const Label other = get_opposite(sample.label);
    const bool is_matched =
        !sample.domain ||
        counts[sample.domain][other] + wildcard_counts[other] >= hyperparameters.min_domain_samples;
    auto& [matched, unmatched] = partitions[sample.label];
    (is_matched ? matched : unmatched).push_back(index);
  }
  return partitions;
}

/// Adds the first `max_count` of `indexes`, so that they weigh `total_weight` together.
void add_entries(std::span<const std::size_t> indexes, double max_count, double total_weight,
                 DomainWeights& weights) {
  const std::size_t count =
      std::min(indexes.size(), static_cast<std::size_t>(std::ceil(max_count)));
  for (const std::size_t index : indexes.first(count)) {
    weights.entries.push_back({index, total_weight / static_cast<double>(count)});
  }
}

}  // namespace

DomainWeights compute_domain_weights(std::span<const SampleDomain> samples) {
  const Hyperparameters& h = hyperparameters;
  constexpr auto max_count = static_cast<double>(hyperparameters.max_calibration_samples);
  PerLabel<Partition> partitions = partition_samples(samples);
  const auto [min_share, max_share] = std::minmax(
      {partitions.ham.compute_matched_share(), partitions.spam.compute_matched_share()});
  const bool is_weighted = std::min(std::ssize(partitions.ham.matched),
                                    std::ssize(partitions.spam.matched)) >= h.min_domain_samples;

  DomainWeights weights{.is_weighted = is_weighted};
  // In a small model, one label's samples are matched before the other's.
  if (max_share >= h.min_matched_share) weights.matched_share = max_share;
  if (is_weighted) weights.matched_share = min_share;
  for (const Label label : both_labels) {
    auto& [matched, unmatched] = partitions[label];
    if (!is_weighted) matched.append_range(std::exchange(unmatched, {}));
    if (matched.empty()) continue;
    const auto matched_count = static_cast<double>(matched.size());
    const double unmatched_weight =
        std::min(static_cast<double>(unmatched.size()), h.max_unmatched_ratio * matched_count);
    const double scale = std::min(1.0, max_count / (matched_count + unmatched_weight));
    add_entries(matched, scale * matched_count, scale * matched_count, weights);
    add_entries(unmatched, h.max_unmatched_ratio * max_count, scale * unmatched_weight, weights);
  }
  return weights;
}

}  // namespace hamlet
