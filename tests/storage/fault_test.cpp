#include <array>
#include <atomic>
#include <csignal>
#include <filesystem>
#include <thread>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "storage/sql/connection.hpp"
#include "tests/storage/fixture.hpp"

namespace hamlet::test {
namespace {

namespace fs = std::filesystem;

/// The labels that a child process has requested, and those acknowledged. It is in shared memory.
struct WriteJournal {
  static constexpr int thread_count = 3;
  static constexpr int samples_per_thread = 20;
  struct Entry {
    std::atomic<std::optional<Label>> requested;
    std::atomic<std::optional<Label>> acknowledged;
  };
  std::array<Entry, std::size_t{thread_count} * samples_per_thread> entries;
  std::atomic<int> commits;
};

/// Thread 0 sends corpora, which end in checkpoints. The others send single messages.
[[noreturn]] void write_forever(Store& store, WriteJournal& journal, int thread, int seed) {
  std::mt19937 random(seed);
  for (int next = 0;; ++journal.commits) {
    std::vector<int> numbers(thread == 0 ? WriteJournal::samples_per_thread : 1);
    std::vector<Mutation> mutations;
    for (int& number : numbers) {
      number =
          thread * WriteJournal::samples_per_thread + next++ % WriteJournal::samples_per_thread;
      journal.entries.at(number).requested =
          get_put_label(mutations.emplace_back(make_random_mutation(random, number, 500)));
    }
    CorpusWriter corpus_writer(store, shared_model);
    corpus_writer.write_batch(std::move(mutations));
    for (const int number : numbers) {
      journal.entries.at(number).acknowledged = journal.entries.at(number).requested.load();
    }
  }
}

[[noreturn]] void write_until_killed(const TestDatabase& database, WriteJournal& journal,
                                     int round) noexcept {
  alarm(60);  // In case the test itself dies.
  const auto store = database.open_store(Residency::following);
  for (int thread = 1; thread < WriteJournal::thread_count; ++thread) {
    std::thread(write_forever, std::ref(*store), std::ref(journal), thread, round * 10 + thread)
        .detach();
  }
  write_forever(*store, journal, 0, round * 10);
}

TEST_CASE("Database: SIGKILL at any moment loses no acknowledged write") {
  const TestDatabase database;
  void* memory = mmap(nullptr, sizeof(WriteJournal), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  REQUIRE(memory != MAP_FAILED);
  WriteJournal& journal = *new (memory) WriteJournal();
  const std::string kills = get_environment("HAMLET_TEST_KILLS");
  std::mt19937 random(3);

  for (int round = 0; round < (kills.empty() ? 8 : std::stoi(kills)); ++round) {
    const int commits = journal.commits;
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) write_until_killed(database, journal, round);
    // Some rounds end during startup, the first of them while the database is being created.
    if (round % 4 != 0) CHECK(wait_until([&] { return journal.commits > commits; }));
    std::this_thread::sleep_for(std::chrono::microseconds(random() % (round == 0 ? 3000 : 30'000)));
    kill(child, SIGKILL);
    int status = 0;
    waitpid(child, &status, 0);
    CHECK(WTERMSIG(status) == SIGKILL);

    const auto store = database.open_store();
    write_batch(*store, shared_model, {make_delete(-1)});  // Waits for any commit in progress.
    CHECK(is_consistent(*store));
    const std::map<Digest, Label> labels = read_labels(*store);
    for (int number = 0; auto& [requested, acknowledged] : journal.entries) {
      const auto found = labels.find(make_id(number++));
      const auto label = found == labels.end() ? std::nullopt : std::optional(found->second);
      CHECK((label == acknowledged.load() || label == requested.load()));
      requested = acknowledged = label;
    }
  }
  munmap(memory, sizeof(WriteJournal));
}

TEST_CASE("Database: a full disk fails a write and leaves the cache unchanged") {
  const TestDatabase database(Backend::sqlite);
  const auto store = database.open_store(Residency::following);
  write_batch(*store, shared_model, make_corpus(0, 5));
  {
    const FileSizeLimit disk(fs::file_size(database.get_location() + "-wal") + 20'000);
    CHECK(catch_error([&] {
            write_batch(*store, shared_model, make_corpus(5, 9, 5000));
          }).starts_with("disk_full"));
    CHECK(catch_error([&] {
            write_batch(*store, "ann", make_corpus(5, 9, 5000));
          }).starts_with("disk_full"));
    CHECK(store->database.get_last_error());
    CHECK(count_samples(*store) == 5);
    CHECK_FALSE(store->models.look_up("ann", {}));
  }
  write_batch(*store, shared_model, make_corpus(5, 9, 5000));
  CHECK_FALSE(store->database.get_last_error());
  CHECK(count_samples(*store) == 9);
  CHECK(is_consistent(*store));
}

TEST_CASE("Database: opens and serves lookups on a full disk") {
  const TestDatabase database(Backend::sqlite);
  train_corpus(*database.open_store(), shared_model, make_corpus(0, 20));
  std::unique_ptr<Store> store;
  {
    const FileSizeLimit disk(0);
    CHECK(count_samples(*database.open_store(Residency::on_demand)) == 20);
    store = database.open_store(Residency::following);
    CHECK(count_samples(*store) == 20);
    CHECK(catch_error([&] {
            write_batch(*store, shared_model, make_corpus(20, 21));
          }).starts_with("disk_full"));
  }
  write_batch(*store, shared_model, make_corpus(20, 21));
  CHECK(count_samples(*database.open_store()) == 21);
}

TEST_CASE("copy_to: a failed or killed copy leaves no file at its location") {
  const TestDatabase database(Backend::sqlite);
  const TestDatabase backup(Backend::sqlite);
  train_corpus(*database.open_store(), shared_model, make_corpus(0, 100, 1000));
  const pid_t child = fork();
  if (child == 0) {
    const auto store = database.open_store();
    const FileSizeLimit disk(200'000);
    std::signal(SIGXFSZ, [](int) { raise(SIGKILL); });
    store->database.copy_to(backup.get_location());
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  CHECK(WTERMSIG(status) == SIGKILL);
  const auto files = backup.read_files();
  CHECK_FALSE(files.contains("hamlet.db"));

  const auto store = database.open_store();
  const FileSizeLimit disk(200'000);
  CHECK(catch_error([&] {
          store->database.copy_to(backup.get_location());
        }).starts_with("disk_full"));
  CHECK((backup.read_files() == files));
}

TEST_CASE("Database: a deleted or replaced file rejects writes and corrupts no backup") {
  const TestDatabase database(Backend::sqlite);
  const TestDatabase backup(Backend::sqlite);
  auto store = database.open_store(Residency::following);
  train_corpus(*store, shared_model, make_corpus(0, 20));
  store->database.copy_to(backup.get_location());
  write_batch(*store, shared_model, make_corpus(20, 60, 500));

  fs::remove(database.get_location());
  SUBCASE("deleted") {
    CHECK(catch_error([&] {
            write_batch(*store, shared_model, make_corpus(60, 61));
          }).ends_with("restart Hamlet"));
    CHECK(store->database.get_last_error());
    CHECK(count_samples(*store) == 60);
  }
  fs::rename(backup.get_location(), database.get_location());
  SUBCASE("replaced") {
    CHECK(wait_until([&] { return store->database.get_last_error().has_value(); }));
  }
  SUBCASE("replaced and closed immediately") {}
  store.reset();
  CHECK(count_samples(*database.open_store()) == 20);
  CHECK(is_consistent(*database.open_store()));
}

TEST_CASE("ModelWriter: a corrupt model does not fail writes to other models") {
  const TestDatabase database;
  train_corpus(*database.open_store(), "ann", make_corpus(0, 20));
  database.run_sql("DELETE FROM pages");
  const auto store = database.open_store();
  std::atomic<int> failures = 0;
  {
    std::vector<std::jthread> users;
    for (const auto* model : {"ann", "ann", "bob", "cy"}) {
      users.emplace_back([&, model] {
        for (int number = 20; number < 40; ++number) {
          if (!catch_error([&] {
                 write_batch(*store, model, make_corpus(number, number + 1));
               }).empty())
            ++failures;
        }
      });
    }
  }
  CHECK(failures == 40);
  CHECK(count_samples(*store, "bob") == 20);
  CHECK(count_samples(*store, "cy") == 20);
}

TEST_CASE("Checkpointer: a failed checkpoint is retried later") {
  const TestDatabase database(Backend::sqlite);
  const auto store = database.open_store(Residency::following);
  CorpusWriter corpus_writer(*store, "shared");
  corpus_writer.write_batch(make_corpus(0, 20, 1000));
  {
    const FileSizeLimit disk(fs::file_size(database.get_location() + "-wal"));
    corpus_writer.finish();
  }
  CHECK(store->database.get_last_error());
  CHECK(database.run_sql("SELECT checkpoint FROM models") == 0);
  CHECK(has_same_view(*store, *database.open_store(), 20));
  train_corpus(*store, shared_model, make_corpus(0, 20, 1000));
  CHECK(database.run_sql("SELECT checkpoint FROM models") == 20);
}

TEST_CASE("Database: a lock timeout fails a write and the error clears") {
  const TestDatabase database;
  StoreOptions options{database.get_location(), true, Residency::following};
  options.lock_timeout = std::chrono::milliseconds(100);
  const auto store = std::make_unique<Store>(options);
  write_batch(*store, shared_model, make_corpus(0, 5));
  const auto holder = storage::connect({database.get_location()});
  holder->begin_transaction(storage::Access::write);
  holder->flush_statements();

  CHECK(catch_error([&] {
          write_batch(*store, shared_model, make_corpus(5, 9));
        }).starts_with("storage_unavailable"));
  CHECK(store->database.get_last_error());
  CHECK(count_samples(*store) == 5);
  CHECK(count_samples(*database.open_store()) == 5);

  holder->commit();
  CHECK(wait_until([&] { return !store->database.get_last_error(); }));
  write_batch(*store, shared_model, make_corpus(5, 9));
  CHECK(count_samples(*store) == 9);
}

TEST_CASE("Database: a read-only file or directory serves lookups until it is writable") {
  const UnprivilegedUser user;
  const TestDatabase database(Backend::sqlite);
  fs::path target = database.get_location();
  SUBCASE("file") {}
  SUBCASE("directory") { target = target.parent_path(); }
  train_corpus(*database.open_store(), shared_model, make_corpus(0, 20));
  const auto files = database.read_files();

  fs::permissions(target, fs::perms::owner_write, fs::perm_options::remove);
  const auto store = database.open_store(Residency::following);
  CHECK(count_samples(*store) == 20);
  const std::string error =
      catch_error([&] { write_batch(*store, shared_model, make_corpus(20, 21)); });
  CHECK(error.starts_with("storage_unavailable"));
  CHECK(error.contains("read-only"));
  CHECK(database.read_files() == files);

  fs::permissions(target, fs::perms::owner_write, fs::perm_options::add);
  write_batch(*store, shared_model, make_corpus(20, 21));
  CHECK(count_samples(*store) == 21);
}

void check_rejected_unmodified(const TestDatabase& database, std::string_view cause) {
  const auto files = database.read_files();
  const std::string error = catch_error([&] { database.open_store(Residency::following); });
  CAPTURE(error);
  CHECK(error.starts_with("invalid_database"));
  CHECK(error.contains(cause));
  CHECK((database.read_files() == files));
}

TEST_CASE("Database: a newer or corrupt database is rejected unmodified") {
  const Backend backend = select_backend();
  for (const auto& [statement, cause] : std::map<std::string, std::string>{
           {"UPDATE hamlet SET schema_version = schema_version + 1", "newer"},
           {"UPDATE hamlet SET tokenizer_version = tokenizer_version + 1", "newer"},
           {"DELETE FROM pages", "damaged"},
           {"UPDATE pages SET tallies = '[[1,'", "damaged"},
           {"UPDATE pages SET tallies = replace(tallies, '[1,', '[2,')", "damaged"},
           {"UPDATE models SET checkpoint_vocabulary = 1000000000000000", "damaged"},
           {"UPDATE models SET vocabulary = 1000000000000000", "damaged"},
           {"UPDATE models SET shards = substr(shards, 9)", "damaged"},
           {"DELETE FROM log WHERE revision = 21", "damaged"},
           {"DELETE FROM models", "damaged"}}) {
    const TestDatabase database(backend);
    train_corpus(*database.open_store(), shared_model, make_corpus(0, 20));
    write_batch(*database.open_store(), shared_model, make_corpus(20, 22));
    database.run_sql(statement);
    check_rejected_unmodified(database, cause);
  }
}

TEST_CASE("Database: a foreign database is rejected unmodified") {
  const TestDatabase database;
  database.run_sql("CREATE TABLE messages (body text)");
  check_rejected_unmodified(database, "not a Hamlet database");
}

TEST_CASE("Database: a foreign or truncated or overwritten file is rejected unmodified") {
  const TestDatabase database(Backend::sqlite);
  train_corpus(*database.open_store(), shared_model, make_corpus(0, 100, 500));
  const std::string original = read_file(database.get_location());

  write_file(database.get_location(), "From: ann@example.org\n\nThis is mail.\n");
  check_rejected_unmodified(database, "not a Hamlet database");
  write_file(database.get_location(), original.substr(0, original.size() / 2));
  check_rejected_unmodified(database, "damaged");
  write_file(database.get_location(),
             original.substr(0, 100) + std::string(original.size() - 100, 'x'));
  check_rejected_unmodified(database, "damaged");
}

TEST_CASE("Database: is created only with the option create") {
  const TestDatabase database;
  const std::string error = catch_error([&] { Store({database.get_location()}); });
  CHECK(error.starts_with(is_postgres_url(database.get_location()) ? "empty_database"
                                                                   : "invalid_database"));
  CHECK(database.read_files().empty());
}

TEST_CASE("Database: the first read after a lock timeout succeeds") {
  const Backend backend = select_backend();
  for (const Residency residency : {Residency::on_demand, Residency::following}) {
    const TestDatabase database(backend);
    write_batch(*database.open_store(), "ann", make_corpus(0, 5));
    Store store({.location = database.get_location(),
                 .residency = residency,
                 .lock_timeout = std::chrono::milliseconds(20)});
    const auto holder = storage::connect({database.get_location()});
    holder->begin_transaction(storage::Access::write);
    holder->flush_statements();
    CHECK(catch_error([&] {
            write_batch(store, shared_model, make_corpus(0, 1));
          }).starts_with("storage_unavailable"));
    CHECK(count_samples(store, "ann") == 5);
    CHECK(store.models.list_rows().size() == 2);
  }
}

}  // namespace
}  // namespace hamlet::test
