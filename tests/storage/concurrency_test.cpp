#include <array>
#include <atomic>
#include <filesystem>
#include <thread>

#include <boost/algorithm/string/replace.hpp>

#include "storage/cached_model.hpp"
#include "storage/database.hpp"
#include "storage/stored_counts.hpp"
#include "tests/storage/fixture.hpp"

namespace hamlet::test {
namespace {

void run_on_threads(int count, const std::function<void(int)>& work) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) {
    threads.emplace_back([&work, i] { CHECK(catch_error([&] { work(i); }) == ""); });
  }
}

TEST_CASE("Store: concurrent creation gives one database") {
  const TestDatabase database;
  std::array<std::uint64_t, 4> seeds{};
  run_on_threads(4, [&](int i) {
    seeds.at(i) = database.open_store(Residency::following)->database.get_seed();
  });
  for (const std::uint64_t seed : seeds) CHECK(seed == seeds[0]);
}

TEST_CASE("Store: opens during the first training and removes the WAL on last close") {
  const TestDatabase database;
  {
    const auto trainer = database.open_store();
    CorpusWriter corpus_writer(*trainer, "shared");
    corpus_writer.write_batch(make_corpus(0, 20));
    const auto server = database.open_store(Residency::following);
    // A slow reader does not block the trainer.
    server->models.for_each_sample(shared_model, [&](const Sample& sample, const ModelView&) {
      if (sample.id == make_id(0)) corpus_writer.write_batch(make_corpus(20, 40));
    });
    CHECK(wait_until([&] { return count_samples(*server) == 40; }));
  }
  CHECK(database.read_files().size() <= 1);
}

TEST_CASE("ModelWriter: concurrent batches get their own outcomes and are visible on return") {
  const TestDatabase database;
  Store store({database.get_location(), true, Residency::following, 0});
  std::atomic<int> learned = 0;
  run_on_threads(6, [&](int thread) {
    const std::string model = "user" + std::to_string(thread);
    for (int i = 0; i < 15; ++i) {
      const auto outcomes =
          write_batch(store, shared_model, {make_delete(-1), make_put(i, Label::ham)});
      CHECK(outcomes.front() == Outcome::unknown);
      learned += outcomes.back() == Outcome::learned ? 1 : 0;
      write_batch(store, model, {make_put(i, Label::spam)});
      CHECK(count_samples(store, model) == i + 1);
    }
  });
  CHECK(learned == 15);
  CHECK(is_consistent(store));
}

TEST_CASE("ChangePoller: three stores converge after conflicting writes") {
  const TestDatabase database;
  const std::array servers{database.open_store(Residency::following),
                           database.open_store(Residency::following),
                           database.open_store(Residency::following)};
  run_on_threads(6, [&](int thread) {
    std::mt19937 random(thread);
    for (int round = 0; round < 30; ++round) {
      std::vector<Mutation> mutations(round % 10 == 5 ? 20 : 1);
      for (Mutation& mutation : mutations)
        mutation = make_random_mutation(random, static_cast<int>(random() % 40));
      Store& server = *servers.at(thread % 3);
      train_corpus(server, round % 3 == 0 ? "ann" : shared_model, mutations);
      server.models.look_up("ann", make_tokens(round));
    }
  });
  const auto reloaded = database.open_store();
  CHECK(is_consistent(*reloaded));
  for (const auto& server : servers) {
    CHECK(wait_until([&] {
      return has_same_view(*server, *reloaded, 40) && has_same_view(*server, *reloaded, 40, "ann");
    }));
  }
}

TEST_CASE("ChangePoller: detects a created or dropped or recreated model") {
  const TestDatabase database;
  const auto server = database.open_store(Residency::following);
  const auto writer = database.open_store();
  write_batch(*writer, "ann", make_corpus(0, 3));
  write_batch(*writer, "bob", make_corpus(0, 3));
  CHECK(wait_until([&] { return count_samples(*server, "bob") == 3; }));
  CHECK(count_samples(*server, "ann") == 3);

  writer->drop_model("ann");
  write_batch(*writer, "ann", make_corpus(10, 15));
  writer->drop_model("bob");
  CHECK(wait_until([&] { return !server->models.look_up("bob", {}); }));
  CHECK(has_same_view(*server, *writer, 15, "ann"));
}

TEST_CASE("ModelWriter: async batches give the same model among other writers") {
  const TestDatabase database;
  const auto store = database.open_store(Residency::following);
  const auto other = database.open_store();
  for (const std::string model : {"shared", "ann"}) {
    CorpusWriter corpus_writer(*store, model);
    for (int first = 0; first < 100; first += 20) {
      corpus_writer.write_batch(make_corpus(first, first + 20, 5000), ApplyMode::async);
      if (first == 40) write_batch(*other, model, {make_delete(3)});
      if (first == 60) write_batch(*store, model, {make_delete(65)});
    }
    corpus_writer.write_batch(make_corpus(90, 100, 5000));
    CHECK(count_samples(*store, model) == 98);
    corpus_writer.finish();
    CHECK(has_same_view(*store, *database.open_store(), 100, model));
  }
}

TEST_CASE("advance_checkpoint: can stop after any step with writes in between") {
  const TestDatabase database;
  const auto store = database.open_store();
  CorpusWriter corpus_writer(*store, "shared");
  corpus_writer.write_batch(make_corpus(0, 40));

  storage::Database direct({database.get_location()});
  std::mt19937 random(1);
  int steps = 0;
  for (bool is_done = false; !is_done; ++steps) {
    direct.write([&](storage::Transaction& transaction) {
      storage::ModelRow row = find_model(transaction.sql, shared_model).value();
      const Counts counts = load_counts(transaction.sql, row);
      is_done = advance_checkpoint(transaction.sql, row, counts, 40, 150);
      row.sequence_number = transaction.header.draw_sequence_number();
      save_model(transaction.sql, row);
    });
    for (int i = 0; i < 4; ++i) {
      corpus_writer.write_batch({make_random_mutation(random, static_cast<int>(random() % 50))});
    }
    CHECK(has_same_view(*store, *database.open_store(), 50));
    CHECK(has_same_view(*store, *database.open_store(Residency::on_demand), 50));
    CHECK(is_consistent(*store));
  }
  CHECK(steps > 3);
  CHECK(database.run_sql("SELECT checkpoint FROM models") == 40);
}

TEST_CASE("CachedModel: replays the log across one checkpoint and reloads once it is trimmed") {
  const TestDatabase database;
  const auto writer = database.open_store();
  storage::Database direct({database.get_location()});
  const auto catch_up = [&](storage::CachedModel& cached) {
    direct.read([&](storage::Transaction& transaction) {
      cached.catch_up(transaction.sql, *find_model(transaction.sql, shared_model));
    });
    return cached.look_up({}).frequencies.totals;
  };
  storage::CachedModel recent;
  storage::CachedModel outdated;
  catch_up(outdated);
  train_corpus(*writer, shared_model, make_corpus(0, 20));
  catch_up(recent);
  train_corpus(*writer, shared_model, make_corpus(20, 40));
  CHECK(database.run_sql("SELECT min(revision) FROM log") == 21);
  CHECK(catch_up(outdated) == writer->models.find_summary(shared_model)->totals);

  database.run_sql("DELETE FROM pages");  // So that a reload would fail.
  CHECK(catch_up(recent) == writer->models.find_summary(shared_model)->totals);
}

TEST_CASE("Database: rejects writes after its sequence number decreases") {
  const TestDatabase database;
  const auto store = database.open_store();
  write_batch(*store, shared_model, make_corpus(0, 3));
  database.run_sql("UPDATE hamlet SET stamp = 1");
  CHECK(catch_error([&] {
          write_batch(*store, shared_model, make_corpus(3, 4));
        }).ends_with("restart Hamlet"));
  CHECK(count_samples(*store) == 3);
}

TEST_CASE("PostgreSQL: batches retried after terminated connections count once" *
          doctest::skip(get_environment("HAMLET_TEST_POSTGRES").empty())) {
  const TestDatabase database(Backend::postgres);
  const auto store = database.open_store(Residency::following);
  std::atomic<int> failures = 0;
  const std::jthread terminator([&] {
    const auto sql = storage::connect({database.get_location()});
    for (int round = 0; round < 2000 && failures < 5; ++round) {
      std::this_thread::sleep_for(std::chrono::milliseconds(40));
      sql->begin_transaction(storage::Access::read);
      sql->defer_statement(R"(SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                    WHERE application_name = current_schema() AND pid <> pg_backend_pid())",
                           {});
      sql->commit();
    }
  });
  int sent = 0;
  for (; failures < 5 && sent < 100'000; sent += 3) {
    while (!catch_error([&] {
              write_batch(*store, shared_model, make_corpus(sent, sent + 3));
            }).empty()) {
      REQUIRE(++failures < 100);
    }
  }
  CHECK(failures >= 5);
  CHECK(count_samples(*store) == sent);
  CHECK(wait_until([&] { return catch_error([&] { CHECK(is_consistent(*store)); }).empty(); }));
}

void control_postgres(const std::string& command) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe, bugprone-command-processor)
  REQUIRE(std::system(("\"$HAMLET_TEST_POSTGRES_CONTROL\" " + command).c_str()) == 0);
}

TEST_CASE("PostgreSQL: lookups fail fast after one timeout" *
          doctest::skip(get_environment("HAMLET_TEST_POSTGRES_CONTROL").empty())) {
  const TestDatabase database(Backend::postgres);
  write_batch(*database.open_store(), "ann", make_corpus(0, 5));
  const auto store = database.open_store(Residency::following);
  control_postgres("freeze");
  CHECK(catch_error([&] { store->models.look_up("ann", {}); }).starts_with("storage_unavailable"));
  CHECK(store->database.get_last_error());
  std::atomic<int> error_count = 0;
  const std::jthread reader([&] {
    while (error_count < 100 && !catch_error([&] { store->models.look_up("ann", {}); }).empty())
      ++error_count;
  });
  CHECK(wait_until([&] { return error_count == 100; }));
  control_postgres("thaw");
  CHECK(wait_until([&] { return !store->database.get_last_error(); }));
  CHECK(count_samples(*store, "ann") == 5);
}

TEST_CASE("PostgreSQL: the primary of several hosts is used" *
          doctest::skip(get_environment("HAMLET_TEST_POSTGRES_CONTROL").empty())) {
  const TestDatabase database(Backend::postgres);
  write_batch(*database.open_store(), shared_model, make_corpus(0, 5));
  control_postgres("standby");
  std::string standby = std::filesystem::path(get_environment("HAMLET_TEST_POSTGRES_CONTROL"))
                            .replace_filename("server");
  boost::replace_all(standby, "/", "%2F");
  Store store({boost::replace_first_copy(database.get_location(), "@", "@" + standby + ":1,")});
  CHECK(write_batch(store, shared_model, make_corpus(5, 6)).front() == Outcome::learned);
  control_postgres("stop standby");
}

TEST_CASE("PostgreSQL: lookups continue during an outage and stores catch up after it" *
          doctest::skip(get_environment("HAMLET_TEST_POSTGRES_CONTROL").empty())) {
  const TestDatabase database(Backend::postgres);
  const auto one = database.open_store(Residency::following);
  const auto other = database.open_store(Residency::following);
  write_batch(*one, shared_model, make_corpus(0, 5));

  control_postgres("stop");
  CHECK(catch_error([&] {
          write_batch(*one, shared_model, make_corpus(5, 9));
        }).starts_with("storage_unavailable"));
  CHECK(count_samples(*one) == 5);
  CHECK(wait_until([&] { return other->database.get_last_error().has_value(); }));

  control_postgres("start");
  CHECK(wait_until(
      [&] { return !one->database.get_last_error() && !other->database.get_last_error(); }));
  write_batch(*one, shared_model, make_corpus(5, 9));
  CHECK(wait_until([&] { return count_samples(*other) == 9; }));
}

TEST_CASE("Checkpointer: a large model accepts writes during its checkpoint") {
  const TestDatabase database(Backend::sqlite);
  const auto store = database.open_store();
  write_batch(*store, shared_model, {make_put(0, Label::ham, 2'000'000)});
  const storage::WriteResult result =
      store->models.write_batch({"shared", {make_put(1, Label::spam, max_tail)}});
  const std::jthread checkpointer([&] {
    store->checkpointer.checkpoint_if_due(result.model, storage::Checkpointer::Trigger::write);
  });
  int message_count = 2;
  CHECK(wait_until([&] {
    store->models.write_batch({"shared", {make_put(message_count++, Label::ham)}});
    return database.run_sql("SELECT checkpoint FROM models") > 1;
  }));
  CHECK(has_same_view(*store, *database.open_store(Residency::on_demand), message_count));
}

}  // namespace
}  // namespace hamlet::test
