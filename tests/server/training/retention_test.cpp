#include "server/training/retention.hpp"

#include <algorithm>
#include <ctime>

#include <doctest/doctest.h>

namespace hamlet::training {
namespace {

using LabelCounts = PerLabel<std::int64_t>;

/// Returns what remains if all the ham was trained before all the spam. The first `old` are a day
/// old.
LabelCounts count_remaining(LabelCounts learned, LabelCounts old, const Retention& retention) {
  std::vector<Sample> samples;
  for (const Label label : both_labels) {
    for (std::int64_t i = 0; i < learned[label]; ++i) {
      const Digest id{{static_cast<std::uint8_t>(label), static_cast<std::uint8_t>(i)}};
      samples.push_back({.id = id,
                         .label = label,
                         .trained_at = std::time(nullptr) - (i < old[label] ? 86'400 : 0),
                         .token_set_id = std::ssize(samples)});
    }
  }
  LabelCounts forgotten;
  std::vector<Digest> ids = select_expired(samples, retention);
  std::ranges::sort(ids);
  for (const Digest& id : ids) {
    const auto label = static_cast<Label>(id.bytes[0]);
    CHECK(id.bytes[1] == forgotten[label]++);  // The oldest go first.
    --learned[label];
  }
  return learned;
}

TEST_CASE("select_expired: keeps the labels in proportion and a ready model ready") {
  constexpr std::chrono::hours hour{1};
  CHECK(count_remaining({200, 100}, {}, {.newest = 90}) == LabelCounts{60, 30});
  CHECK(count_remaining({200, 100}, {}, {.newest = 500}) == LabelCounts{200, 100});
  CHECK(count_remaining({12, 12}, {}, {.newest = 12}) == LabelCounts{10, 10});
  CHECK(count_remaining({200, 100}, {200, 50}, {.age = hour}) == LabelCounts{100, 50});
  CHECK(count_remaining({200, 100}, {200, 100}, {.age = hour}) == LabelCounts{10, 10});
  CHECK(count_remaining({200, 100}, {20, 10}, {.age = hour, .newest = 150}) ==
        LabelCounts{100, 50});
  CHECK(count_remaining({0, 8}, {0, 5}, {.age = hour}) == LabelCounts{0, 3});
}

TEST_CASE("select_expired: does not leave only the ham of another domain") {
  std::vector<Sample> samples;
  for (std::uint8_t i = 0; i < 240; ++i) {
    const bool is_foreign = i >= 160;
    samples.push_back({.id = {{i}},
                       .label = is_foreign || i < 80 ? Label::ham : Label::spam,
                       .domain = is_foreign ? 2 : 1,
                       .trained_at = is_foreign ? std::time(nullptr) : 0,
                       .token_set_id = i});
  }
  const auto count_local_ham = [&](const Retention& retention) {
    const std::vector<Digest> ids = select_expired(samples, retention);
    return 80 - std::ranges::count_if(ids, [](const Digest& id) { return id.bytes[0] < 80; });
  };
  CHECK(count_local_ham({.newest = 120}) == 40);
  CHECK(count_local_ham({.newest = 1}) == 10);
  CHECK(count_local_ham({.age = std::chrono::hours(1)}) == 10);
}

}  // namespace
}  // namespace hamlet::training
