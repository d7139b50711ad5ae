#include <filesystem>
#include <thread>

#include "tests/storage/fixture.hpp"

namespace hamlet::test {
namespace {

TEST_CASE("copy_to: a copy of a copy equals the original") {
  const TestDatabase middle;
  const TestDatabase first(Backend::sqlite);
  const TestDatabase last(Backend::sqlite);
  const auto original = first.open_store();
  train_corpus(*original, shared_model, make_corpus(0, 100));
  write_batch(*original, shared_model,
              {make_delete(3), make_relabel(4, Label::spam), make_put(100, Label::ham, 0)});
  write_batch(*original, "ann",
              {PutSample{{.id = make_id(1), .message_id = "\xff", .tokens = make_tokens(1)}}});

  original->database.copy_to(middle.get_location());
  middle.open_store()->database.copy_to(last.get_location());
  CHECK(last.read_files().size() == 1);
  const auto copy = last.open_store();
  CHECK(copy->database.get_seed() == original->database.get_seed());
  CHECK(has_same_view(*copy, *original, 100));
  CHECK(has_same_view(*copy, *original, 2, "ann"));
  CHECK(write_batch(*copy, shared_model, {make_delete(5), make_put(3, Label::ham)}) ==
        std::vector{Outcome::forgotten, Outcome::learned});
  CHECK(is_consistent(*copy));
}

TEST_CASE("copy_to: a copy during training is consistent") {
  const TestDatabase database;
  const auto store = database.open_store(Residency::following);
  const std::jthread trainer([&](const std::stop_token& stop) {
    for (int i = 0; !stop.stop_requested(); i += 20)
      train_corpus(*store, shared_model, make_corpus(i, i + 20));
  });
  for (int round = 1; round <= 3; ++round) {
    REQUIRE(wait_until([&] { return count_samples(*store) > 20 * round; }));
    const TestDatabase backup(Backend::sqlite);
    store->database.copy_to(backup.get_location());
    const auto restored = backup.open_store();
    CHECK(is_consistent(*restored));
    CHECK(count_samples(*restored) > 20 * round);
    CHECK(count_samples(*restored) % 20 == 0);
  }
}

TEST_CASE("copy_to: overwrites no database") {
  const TestDatabase existing;
  const TestDatabase source(Backend::sqlite);
  write_batch(*existing.open_store(), shared_model, make_corpus(0, 3));
  const auto files = existing.read_files();
  const auto store = source.open_store();
  CHECK(catch_error([&] {
          store->database.copy_to(existing.get_location());
        }).starts_with("invalid_database"));
  CHECK(catch_error([&] {
          store->database.copy_to(source.get_location());
        }).starts_with("invalid_database"));
  CHECK(existing.read_files() == files);
  CHECK(count_samples(*existing.open_store()) == 3);
  CHECK_FALSE(store->database.get_last_error());
}

TEST_CASE("Database: its files and copies have mode 0600") {
  const TemporaryDirectory directory;
  write_file(directory / "touched.db", "");
  Store store({directory / "hamlet.db", true});
  write_batch(store, shared_model, make_corpus(0, 3));
  store.database.copy_to(directory / "backup.db");
  store.database.copy_to(directory / "touched.db");
  using enum std::filesystem::perms;
  for (const auto* name :
       {"hamlet.db", "hamlet.db-wal", "hamlet.db-shm", "backup.db", "touched.db"}) {
    CHECK(std::filesystem::status(directory / name).permissions() == (owner_read | owner_write));
  }
}

TEST_CASE("Checkpointer: compact_model reclaims the space of deleted samples") {
  const TestDatabase database(Backend::sqlite);
  const auto store = database.open_store(Residency::following);
  const auto get_size = [&] {
    return file_size(std::filesystem::path(database.get_location())) +
           file_size(std::filesystem::path(database.get_location() + "-wal"));
  };
  train_corpus(*store, shared_model, make_corpus(0, 300, 1000));
  const auto before = get_size();
  std::vector<Mutation> mutations;
  for (int number = 20; number < 300; ++number) mutations.push_back(make_delete(number));
  train_corpus(*store, shared_model, mutations);
  store->checkpointer.compact_model(shared_model);
  CHECK(3 * get_size() < before);
  CHECK(has_same_view(*store, *database.open_store(), 20));
  CHECK(is_consistent(*store));
}

TEST_CASE("check_models: detects counts that differ from the samples") {
  const TestDatabase database;
  const auto store = database.open_store();
  for (const auto* model : {"labels", "pages", "shared", "tokens"}) {
    train_corpus(*store, model, make_corpus(0, 20));
  }
  const auto make_where = [](const std::string& model) {
    return " WHERE model = (SELECT id FROM models WHERE name = '" + model + "')";
  };
  // Swapping every label keeps the totals right.
  database.run_sql("UPDATE messages SET label = CASE label WHEN 'ham' THEN 'spam' ELSE 'ham' END" +
                   make_where("labels"));
  database.run_sql("DELETE FROM pages" + make_where("pages"));
  database.run_sql("DELETE FROM token_sets WHERE id IN (SELECT token_set FROM messages" +
                   make_where("tokens") + ")");

  const std::vector<storage::ModelCheck> checks = store->models.check_models();
  CHECK(checks.size() == 4);
  for (const storage::ModelCheck& check : checks)
    CHECK(check.faults.empty() == (check.name == shared_model));
}

TEST_CASE("redact_location: no password appears in a location or an error") {
  CHECK(redact_location("/var/lib/hamlet/hamlet.db") == "/var/lib/hamlet/hamlet.db");
  CHECK(redact_location("postgresql://ann:s3cret@db.example.org:5432/mail?sslmode=require") ==
        "postgresql://ann@db.example.org:5432/mail");

  // Each of these is rejected before any connection attempt.
  for (const std::string location :
       {"postgresql://ann:s3cret%zz@127.0.0.1/mail", "postgresql://ann:a@s3cret@127.0.0.1/mail",
        "postgresql://ann:s3cret/a@127.0.0.1/mail", "postgresql://ann:s3cret?a@127.0.0.1/mail",
        "postgresql://127.0.0.1/mail?password=a@s3cret", "postgresql://ann:s3cret@[::1/mail",
        "postgresql://127.0.0.1/mail?password=a&s3cret", "postgress://ann:s3cret@127.0.0.1/mail",
        "host=127.0.0.1 password=s3cret"}) {
    const std::string error = catch_error([&] { Store({location, true}); });
    CHECK(error.starts_with("invalid_database"));
    CHECK(!(error + redact_location(location)).contains("s3cret"));
  }
}

TEST_CASE("PostgreSQL: an authentication error omits the password" *
          doctest::skip(get_environment("HAMLET_TEST_POSTGRES_CONTROL").empty())) {
  const std::string error =
      catch_error([] { Store({get_environment("HAMLET_TEST_POSTGRES") + "?password=s3cret"}); });
  CHECK(error.contains("authentication failed"));
  CHECK(!error.contains("s3cret"));
}

}  // namespace
}  // namespace hamlet::test
