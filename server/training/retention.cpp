#include "server/training/retention.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <map>
#include <tuple>
#include <utility>

#include "classifier/model/hyperparameters.hpp"
#include "classifier/model/verdict.hpp"

namespace hamlet::training {

namespace {

/// Given the oldest first, returns them in the order in which to evict them: each domain's at the
/// same pace, recent ones after old ones, and last those that keep the largest domain matched.
std::vector<const Sample*> sort_by_eviction_order(const std::vector<Sample>& samples,
                                                  std::int64_t recent_since) {
  std::map<std::optional<DomainHash>, PerLabel<std::int64_t>> sizes;
  for (const Sample& sample : samples) ++sizes[sample.domain][sample.label];
  const auto largest = std::ranges::max_element(
      sizes, {}, [](const auto& size) { return std::min(size.second.ham, size.second.spam); });

  auto left = sizes;
  std::multimap<std::tuple<bool, bool, double>, const Sample*> ranked;
  for (const Sample& sample : samples) {
    const std::optional<DomainHash> domain = sample.domain;
    const std::int64_t newer = --left[domain][sample.label];
    const double share_newer =
        (static_cast<double>(newer) + 0.5) / static_cast<double>(sizes[domain][sample.label]);
    ranked.emplace(std::tuple(domain == largest->first && newer < hyperparameters.min_samples,
                              sample.trained_at >= recent_since, -share_newer),
                   &sample);
  }
  std::vector<const Sample*> order;
  for (const auto& [rank, sample] : ranked) order.push_back(sample);
  return order;
}

}  // namespace

std::vector<Digest> select_expired(std::vector<Sample> samples, const Retention& retention) {
  std::erase_if(samples, [](const auto& sample) { return !get_user_label(&sample); });
  std::ranges::sort(samples, {}, [](const Sample& sample) {
    return std::pair(sample.trained_at, sample.token_set_id);
  });
  const std::int64_t recent_since = retention.age ? std::time(nullptr) - retention.age->count() : 0;
  PerLabel<std::int64_t> all;
  PerLabel<double> old;
  for (const Sample& sample : samples) {
    ++all[sample.label];
    if (sample.trained_at < recent_since) ++old[sample.label];
  }

  double share_old = 1;
  for (const Label label : both_labels) {
    if (all[label] == 0) continue;
    share_old = std::min(share_old, old[label] / static_cast<double>(all[label]));
  }
  const std::int64_t total = std::ssize(samples);
  const std::int64_t excess = std::max<std::int64_t>(0, total - retention.newest.value_or(total));
  const std::int64_t excess_ham = excess == 0 ? 0 : (excess * all.ham + total / 2) / total;
  PerLabel<std::int64_t> surplus{excess_ham, excess - excess_ham};
  for (const Label label : both_labels) {
    surplus[label] = std::max<std::int64_t>(
        surplus[label], std::llround(share_old * static_cast<double>(all[label])));
    if (is_ready(all))
      surplus[label] = std::min(surplus[label], all[label] - hyperparameters.min_samples);
  }

  std::vector<Digest> ids;
  for (const Sample* sample : sort_by_eviction_order(samples, recent_since)) {
    const bool is_kept = excess == 0 && sample->trained_at >= recent_since;
    if (surplus[sample->label]-- > 0 && !is_kept) ids.push_back(sample->id);
  }
  return ids;
}

}  // namespace hamlet::training
