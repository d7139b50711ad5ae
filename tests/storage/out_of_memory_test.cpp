#include <algorithm>
#include <functional>

#include "tests/storage/allocation_limit.hpp"
#include "tests/storage/fixture.hpp"

namespace hamlet::test {
namespace {

/// Each shard's table exceeds this, and nothing else that a write allocates does.
constexpr std::size_t max_bytes_below_table = 64 * 1024;

/// 120,000 new tokens, which are too many for a write to compute the vocabulary before its commit.
std::vector<Mutation> make_large_batch(int first) {
  std::mt19937_64 random(first);
  std::vector<Mutation> mutations = make_corpus(first, first + 120, 1000);
  for (Mutation& mutation : mutations)
    std::ranges::generate(std::get<PutSample>(mutation).sample.tokens, std::ref(random));
  return mutations;
}

void check_recovery(Residency residency, ApplyMode mode, std::string_view model) {
  const TestDatabase database(Backend::sqlite);
  const auto store = database.open_store(residency);
  train_corpus(*store, model, make_large_batch(0));
  {
    const AllocationLimit limit(max_bytes_below_table);
    CHECK(store->models.write_batch({std::string(model), make_large_batch(120)}, mode)
              .outcomes.size() == 120);
    if (residency == Residency::following) {
      REQUIRE(wait_until([&] { return store->database.get_last_error().has_value(); }));
      store->models.list_rows();  // A successful read must not clear the error.
      CHECK(store->database.get_last_error().value().get_code() == ErrorCode::out_of_memory);
      CHECK(count_samples(*store, model) >= 120);
    } else {
      REQUIRE(wait_until([&] { return !store->models.is_in_memory(model); }));
      CHECK_THROWS_AS(count_samples(*store, model), std::bad_alloc);
    }
  }
  CHECK(wait_until([&] { return !store->database.get_last_error(); }));
  CHECK(count_samples(*store, model) == 240);
  CHECK(has_same_view(*store, *database.open_store(), 1, model));
  write_batch(*store, model, {make_delete(130)});
  CHECK(count_samples(*store, model) == 239);
}

TEST_CASE("CachedModel: reloads after running out of memory" *
          doctest::skip(!AllocationLimit::is_supported())) {
  for (const Residency residency : {Residency::following, Residency::loaded}) {
    check_recovery(residency, ApplyMode::sync, shared_model);
    check_recovery(residency, ApplyMode::async, shared_model);
    check_recovery(residency, ApplyMode::sync, "ann");
  }
}

}  // namespace
}  // namespace hamlet::test
