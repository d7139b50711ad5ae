#include <array>
#include <ctime>
#include <filesystem>

#include "tests/storage/fixture.hpp"

namespace hamlet::test {
namespace {

using enum Label;

VerdictRecord make_verdict(int number, std::int64_t age_seconds = 0) {
  const Sample sample = make_sample(number, ham);
  return {.mail = {.id = sample.id,
                   .message_id = sample.message_id,
                   .tokens = sample.tokens,
                   .summary = {"a@b.org", "Hello"}},
          .time = std::time(nullptr) - age_seconds,
          .requested_model = "ann",
          .model = "shared",
          .verdict = Verdict::ham,
          .log_odds = -3};
}

TEST_CASE("VerdictLog: entries are shared and expire and are not copied") {
  const TestDatabase database;
  {
    const auto server = database.open_store(Residency::following);
    server->verdict_log.add_verdict(make_verdict(1, 15 * seconds_per_day));
    for (const int number : {2, 3, 3}) server->verdict_log.add_verdict(make_verdict(number));
  }
  const auto store = database.open_store();
  CHECK_FALSE(store->verdict_log.find_message(make_id(1)));
  CHECK(store->verdict_log.find_message(make_id(2))->tokens == make_tokens(2));
  write_batch(*store, shared_model, {make_put(2, ham)});
  CHECK(store->verdict_log.list_unlabelled(shared_model, ham, 10).size() == 1);
  CHECK(store->verdict_log.list_unlabelled("ann", ham, 10).size() == 2);
  CHECK(store->verdict_log.list_unlabelled("bob", ham, 10).empty());
  CHECK(store->verdict_log.list_unlabelled("ann", spam, 10).empty());

  const TestDatabase backup(Backend::sqlite);
  store->database.copy_to(backup.get_location());
  CHECK_FALSE(backup.open_store()->verdict_log.find_message(make_id(2)));
}

TEST_CASE("VerdictLog: daily counts remain after their entries expire") {
  const TestDatabase database;
  const auto server = database.open_store(Residency::following);
  const std::int64_t now = std::time(nullptr);
  const auto add_verdict = [&](int number, Verdict verdict) {
    server->verdict_log.add_verdict(
        {{.id = make_id(number), .tokens = make_tokens(number), .summary = {"a@b.org", "\xff"}},
         now,
         "shared",
         "shared",
         verdict});
    return server->verdict_log.list_verdicts({}).total;
  };
  add_verdict(1, Verdict::spam);
  add_verdict(2, Verdict::unsure);
  CHECK(add_verdict(3, Verdict::ham) == 3);
  write_batch(*server, shared_model,
              {make_put(1, Label::ham), make_put(2, Label::spam), make_put(3, Label::ham)});
  CHECK(server->verdict_log.list_days().at(0).corrected == PerLabel<std::int64_t>{1, 1});

  database.run_sql("UPDATE verdicts SET serial = 30000 WHERE serial = 3");
  CHECK(add_verdict(4, Verdict::ham) == 2);
  CHECK(server->verdict_log.list_days().at(0).verdicts == std::array<std::int64_t, 3>{2, 1, 1});
  CHECK(server->verdict_log.list_days().at(0).corrected == PerLabel<std::int64_t>{1, 1});

  CHECK(server->verdict_log.list_verdicts({.search = "B.org"}).total == 2);
  Store anonymous({.location = database.get_location(),
                   .residency = Residency::following,
                   .keeps_summaries = false});
  CHECK(anonymous.verdict_log.list_verdicts({.search = "B.org"}).total == 0);
  CHECK(wait_until(
      [&] { return server->verdict_log.list_verdicts({.search = "B.org"}).total == 0; }));
}

TEST_CASE("VerdictLog: a sample matches an entry by Message-ID") {
  const TestDatabase database;
  const auto store = database.open_store();
  VerdictRecord anonymous = make_verdict(4);
  anonymous.mail.message_id.clear();
  for (const int number : {1, 2, 3}) store->verdict_log.add_verdict(make_verdict(number));
  store->verdict_log.add_verdict(anonymous);

  Sample report = make_sample(1, spam);
  report.id = make_id(11);
  Sample pseudo_label = make_pseudo_label(2, ham, 11);
  pseudo_label.id = make_id(12);
  write_batch(*store, shared_model,
              {PutSample{report}, AddPseudoLabel{pseudo_label}, PutSample{{.id = make_id(14)}}});

  const std::vector<PastVerdict> verdicts = store->verdict_log.list_verdicts({}).items;
  CHECK(verdicts.size() == 4);
  for (const PastVerdict& verdict : verdicts) {
    CHECK(verdict.user_label == (verdict.id == make_id(1) ? std::optional(spam) : std::nullopt));
  }
  CHECK(store->verdict_log.list_verdicts({.sorts_by_uncertainty = true}).total == 3);
  CHECK(store->verdict_log.list_days().at(0).corrected.spam == 1);
  std::set<Digest> unlabelled;
  for (const Features& mail : store->verdict_log.list_unlabelled(shared_model, ham, 10))
    unlabelled.insert(mail.id);
  CHECK(unlabelled == std::set{make_id(3), make_id(4)});
}

TEST_CASE("VerdictLog: a failed write keeps the daily counts and the traffic stats") {
  const TestDatabase database;
  write_batch(*database.open_store(), shared_model, make_corpus(0, 1));
  Store store({.location = database.get_location(), .lock_timeout = std::chrono::milliseconds(20)});
  const auto holder = storage::connect({database.get_location()});
  holder->begin_transaction(storage::Access::write);
  holder->flush_statements();
  store.traffic.update_stats("ann", [](TrafficStats& stats) { stats.message_count = 2; });
  for (const int number : {1, 2}) store.verdict_log.add_verdict(make_verdict(number));
  CHECK(store.verdict_log.list_verdicts({}).total == 0);
  CHECK(store.verdict_log.get_dropped_count() == 2);

  holder->commit();
  store.verdict_log.add_verdict(make_verdict(3));
  CHECK(store.verdict_log.list_verdicts({}).total == 1);
  CHECK(store.verdict_log.list_days().at(0).verdicts[0] == 3);
  CHECK(database.open_store()->traffic.get_stats("ann").message_count == 2);
}

TEST_CASE("VerdictLog: a command writes its verdicts on destruction without summaries") {
  const TestDatabase database;
  database.open_store(Residency::on_demand)->verdict_log.add_verdict(make_verdict(1));
  CHECK(database.run_sql(
            "SELECT count(*) FROM verdicts WHERE sender IS NULL AND subject IS NULL") == 1);
  CHECK(database.open_store()->verdict_log.find_message(make_id(1))->tokens == make_tokens(1));
}

TEST_CASE("VerdictLog: a command leaves a read-only database unmodified") {
  const UnprivilegedUser user;
  const TestDatabase database(Backend::sqlite);
  write_batch(*database.open_store(), shared_model, make_corpus(0, 1));
  std::filesystem::permissions(database.get_location(), std::filesystem::perms::owner_read);
  const auto files = database.read_files();
  Store({.location = database.get_location(),
         .on_health_change = [](const Error*) { FAIL_CHECK("health changed"); }})
      .verdict_log.add_verdict(make_verdict(1));
  CHECK((database.read_files() == files));
}

TEST_CASE("TrafficStore: stats survive a restart until their model is dropped") {
  const TestDatabase database;
  const TrafficStats expected{12, 0.25, 1000, "\xff.example", ~Token{1}, 3};
  const auto get_fields = [](const TrafficStats& stats) {
    return std::tie(stats.message_count, stats.known_share, stats.confirmed_at,
                    stats.unknown_domain, stats.unknown_domain_token, stats.vote_count);
  };
  for (const auto& [model, residency] :
       {std::pair("shared", Residency::following), std::pair("ann", Residency::on_demand)}) {
    auto store = database.open_store(residency);
    write_batch(*store, model, make_corpus(0, 1));
    store->traffic.update_stats(model, [&](TrafficStats& stats) { stats = expected; });
    store->verdict_log.add_verdict(make_verdict(1));
    store.reset();
    const TrafficStats actual = database.open_store()->traffic.get_stats(model);
    CHECK((get_fields(actual) == get_fields(expected)));
  }
  database.open_store()->drop_model("ann");
  CHECK(database.open_store()->traffic.get_stats("ann").message_count == 0);
}

}  // namespace
}  // namespace hamlet::test
