// tests/server/cli/compatibility_test.cpp describes the database of format 1.
// version-2/generate.sh wrote the one of format 2.

#include <array>
#include <ctime>
#include <filesystem>
#include <thread>

#include <sys/wait.h>

#include "classifier/text/format.hpp"
#include "storage/tables/schema.hpp"
#include "tests/storage/fixture.hpp"

namespace hamlet::test {
namespace {

constexpr const char* format_1_file = HAMLET_VERSION_1 "/hamlet.db";
constexpr const char* format_2_file = HAMLET_VERSION_2 "/hamlet.db";

/// As release 0.1 creates them.
constexpr std::array format_1_postgres_tables{
    R"(hamlet (schema_version bigint, tokenizer_version bigint, seed bigint, stamp bigint,
               last_drop bigint))",
    R"(models (name text COLLATE "C" PRIMARY KEY, id bigint, stamp bigint, revision bigint,
               ham bigint, spam bigint, ham_tokens bigint, spam_tokens bigint, vocabulary bigint,
               checkpoint bigint, checkpoint_ham bigint, checkpoint_spam bigint,
               checkpoint_vocabulary bigint, tail bigint, trimmed bigint,
               calibrated bigint, calibration text))",
    R"(messages (model bigint, id bytea, label text, token_set bigint, learned_at bigint,
                 message_id bytea, PRIMARY KEY (model, id)))",
    "token_sets (id bigint PRIMARY KEY, tokens bytea)",
    R"(log (model bigint, revision bigint, old_label text, new_label text, token_set bigint,
            PRIMARY KEY (model, revision)))",
    R"(pages (model bigint, first_token bigint, tokens bytea, tallies text,
              PRIMARY KEY (model, first_token)))"};

std::vector<storage::Value> read_values(const std::vector<storage::Column>& columns,
                                        const storage::Row& row) {
  std::vector<storage::Value> values;
  for (const auto& [name, type, since] : columns) {
    storage::Value& value = values.emplace_back();
    if (row.is_null(name)) continue;
    value = row.get_bytes(name);
    if (type == storage::Column::Type::integer) value = row.get_integer(name);
  }
  return values;
}

/// `database` must have the tables of `format`, with the columns that format 3 dropped last.
void copy_to_postgres(const TestDatabase& file, const TestDatabase& database, int format) {
  const auto source = storage::connect({file.get_location()});
  const auto target = storage::connect({database.get_location()});
  source->begin_transaction(storage::Access::read);
  target->begin_transaction(storage::Access::write);
  for (const storage::Table& table : storage::get_schema()) {
    if (table.since > format) continue;
    std::vector<storage::Column> columns = table.columns;
    std::erase_if(columns, [&](const auto& column) { return column.since > format; });
    for (const std::string_view name :
         format == 2 ? table.dropped_columns : std::vector<std::string_view>{}) {
      const bool is_integer = name != "origins" && name != "mismatch";
      columns.push_back(
          {name, is_integer ? storage::Column::Type::integer : storage::Column::Type::blob});
    }
    source->run_query(format_text("SELECT * FROM {}", table.name), {},
                      [&](const storage::Row& row) {
                        target->insert_values(table.name, read_values(columns, row));
                      });
  }
  target->commit();
}

void fill_with_format_1(const TestDatabase& database) {
  if (!is_postgres_url(database.get_location())) {
    write_file(database.get_location(), read_file(format_1_file));
    return;
  }
  const TestDatabase file(Backend::sqlite);
  fill_with_format_1(file);
  for (const char* table : format_1_postgres_tables)
    database.run_sql(format_text("CREATE TABLE {}", table));
  copy_to_postgres(file, database, 1);
}

void fill_with_format_2(const TestDatabase& database) {
  if (!is_postgres_url(database.get_location())) {
    write_file(database.get_location(), read_file(format_2_file));
    // Trainings and verdicts expire, so move them to the present.
    const std::int64_t age_days = std::time(nullptr) / seconds_per_day -
                                  database.run_sql("SELECT start FROM days") / seconds_per_day;
    database.run_sql(format_text("UPDATE days SET start = start + {}", age_days * seconds_per_day));
    for (const char* table : {"trainings", "versions", "verdicts"}) {
      database.run_sql(
          format_text("UPDATE {} SET time = time + {}", table, age_days * seconds_per_day));
    }
    return;
  }
  const TestDatabase file(Backend::sqlite);
  fill_with_format_2(file);
  database.open_store().reset();
  for (const char* statement :
       {"DELETE FROM hamlet", "DELETE FROM models", "DROP TABLE traffic",
        "DROP INDEX messages_by_message_id",
        R"(ALTER TABLE models ADD counted_ham bigint, ADD counted_spam bigint, ADD pairs bigint,
             ADD origins bytea, ADD mismatch text, ADD doubted_percent bigint)"}) {
    database.run_sql(statement);
  }
  copy_to_postgres(file, database, 2);
}

std::int64_t read_format(const TestDatabase& database) {
  return database.run_sql("SELECT schema_version FROM hamlet");
}

void check_format_1(Store& store) {
  CHECK(is_consistent(store));
  const ModelSummary model = store.models.find_summary(shared_model).value();
  CHECK(model.totals.messages == PerLabel<std::int64_t>{.ham = 11, .spam = 13});
  CHECK(model.metadata.user_label_counts == model.totals.messages);
  CHECK(model.metadata.can_classify());
  CHECK(count_samples(store, "alice@example.org") == 1);
}

/// 31 spam samples are set aside until the database is migrated.
void check_format_2(Store& store, bool is_migrated, std::size_t verdict_count = 8) {
  CHECK(is_consistent(store));
  const ModelSummary model = store.models.find_summary(shared_model).value();
  CHECK(model.totals.messages == PerLabel<std::int64_t>{32, is_migrated ? 75 : 44});
  CHECK(store.models.look_up(shared_model, {})->frequencies.totals == model.totals);
  CHECK(model.metadata.user_label_counts == PerLabel<std::int64_t>{28, 71});
  CHECK(model.metadata.pseudo_label_counts == PerLabel<std::int64_t>{4, 4});
  CHECK(model.metadata.can_classify());
  CHECK(count_samples(store, "ann@example.org") == 2);
  CHECK(store.senders.find_rule(shared_model, {"eve@spam.example"}));
  CHECK(store.training_log.list_trainings({}).total == 7);
  CHECK(store.verdict_log.list_verdicts({}).total == verdict_count);
  CHECK(store.traffic.get_stats(shared_model).message_count == 0);
}

TEST_CASE("migration: format 1 is read and copied unmodified until the first write") {
  const TestDatabase database;
  fill_with_format_1(database);
  const auto store = database.open_store();
  check_format_1(*store);
  const std::map<Digest, Label> labels = read_labels(*store);
  const TestDatabase copy(Backend::sqlite);
  store->database.copy_to(copy.get_location());
  CHECK(read_labels(*copy.open_store()) == labels);
  CHECK(read_format(database) == 1);

  write_batch(*store, "bob", {make_put(1, Label::ham)});
  CHECK(read_format(database) == storage::schema_version);
  check_format_1(*store);
  check_format_1(*database.open_store());
  CHECK(read_labels(*store) == labels);
  store->checkpointer.compact_model(shared_model);  // Its pages straddled shards.
  CHECK(database.run_sql("SELECT length(shards) FROM models WHERE name = 'shared'") > 0);
  check_format_1(*database.open_store());
  for (const auto& [id, label] : labels) write_batch(*store, shared_model, {DeleteSample{id}});
  CHECK(store->models.find_summary(shared_model)->totals == Totals{});
}

TEST_CASE("migration: a sample of format 1 gets new tokens once when it is put again") {
  const TestDatabase database;
  fill_with_format_1(database);
  const auto store = database.open_store();
  const auto [id, label] = *read_labels(*store, "alice@example.org").begin();
  for (const int size : {7, 9}) {
    const PutSample again{make_sample(1, label, size), id};
    CHECK(write_batch(*store, "alice@example.org", {again}).front() == Outcome::duplicate);
    CHECK(store->models.find_summary("alice@example.org")->totals.vocabulary == 7);
  }
  check_format_1(*store);
}

TEST_CASE("migration: SIGKILL leaves a consistent database of either format") {
  const Backend backend = select_backend();
  for (int round = 0; round < 16; ++round) {
    const bool is_format_1 = round < 8;
    const TestDatabase database(backend);
    (is_format_1 ? fill_with_format_1 : fill_with_format_2)(database);
    std::array<int, 2> opened{};
    REQUIRE(pipe(opened.data()) == 0);
    const pid_t child = fork();
    if (child == 0) {
      const auto store = database.open_store();
      close(opened[1]);
      write_batch(*store, "bob", {make_put(1, Label::ham)});
      _exit(0);
    }
    close(opened[1]);
    char byte = 0;
    CHECK(read(opened[0], &byte, 1) == 0);
    close(opened[0]);
    std::this_thread::sleep_for(std::chrono::microseconds(100 << round % 8));
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    const auto store = database.open_store(Residency::following);
    if (is_format_1) {
      check_format_1(*store);
    } else {
      check_format_2(*store, true);
    }
    CHECK(read_format(database) == storage::schema_version);
  }
}

TEST_CASE("migration: an old format serves lookups until it can be migrated") {
  namespace fs = std::filesystem;
  const TestDatabase format_2(Backend::sqlite);
  fill_with_format_2(format_2);
  std::optional<std::uintmax_t> max_file_size;
  SUBCASE("read-only") {}
  SUBCASE("the disk is full") { max_file_size = 0; }
  SUBCASE("the disk fills up") { max_file_size = 40'000; }

  for (const int format : {1, 2}) {
    const std::string bytes = read_file(format == 1 ? format_1_file : format_2.get_location());
    const UnprivilegedUser user;
    const TestDatabase database(Backend::sqlite);
    write_file(database.get_location(), bytes);
    std::optional<FileSizeLimit> limit;
    if (max_file_size) limit.emplace(*max_file_size);
    if (!max_file_size) fs::permissions(database.get_location(), fs::perms::owner_read);

    const auto store = database.open_store(Residency::following);
    format == 1 ? check_format_1(*store) : check_format_2(*store, false);
    CHECK(catch_error([&] { write_batch(*store, "bob", {make_put(1, Label::ham)}); }) != "");
    CHECK((read_file(database.get_location()) == bytes));

    limit.reset();
    fs::permissions(database.get_location(), fs::perms::owner_all);
    write_batch(*store, "bob", {make_put(1, Label::ham)});
    CHECK(wait_until([&] { return count_samples(*store) == (format == 1 ? 24 : 107); }));
    format == 1 ? check_format_1(*store) : check_format_2(*store, true);
    CHECK(read_format(database) == storage::schema_version);
  }
}

TEST_CASE("migration: format 2 is read unmodified and a copy counts every sample") {
  const TestDatabase database;
  fill_with_format_2(database);
  const auto files = database.read_files();
  const TestDatabase copy(Backend::sqlite);
  for (const Residency residency : {Residency::on_demand, Residency::loaded}) {
    const auto store = database.open_store(residency);
    store->verdict_log.add_verdict({{.id = make_id(1)}, std::time(nullptr), "shared", "shared"});
    check_format_2(*store, false);
  }
  database.open_store()->database.copy_to(copy.get_location());
  CHECK((database.read_files() == files));
  CHECK(read_format(database) == 2);

  CHECK(read_format(copy) == storage::schema_version);
  check_format_2(*copy.open_store(), true, 0);
}

TEST_CASE("migration: every sample of format 2 counts and its trainings can be undone") {
  const TestDatabase database;
  fill_with_format_2(database);
  const auto reader = database.open_store();
  check_format_2(*reader, false);
  const auto store = database.open_store(Residency::following);
  check_format_2(*store, true);
  check_format_2(*database.open_store(Residency::on_demand), true);
  // This connection has prepared statements from before the migration.
  CHECK(reader->models.find_row(shared_model)->totals.messages.spam == 75);
  CHECK(store->models.find_row(shared_model)->calibrated_revision == 0);
  store->checkpointer.compact_model(shared_model);
  check_format_2(*database.open_store(), true);

  // Eve forgot a ham and Dan a set-aside spam. Cy relabelled a ham. Bob's correction has 8
  // pseudo-labels.
  const std::vector<std::pair<std::string, PerLabel<std::int64_t>>> steps{
      {"eve", {33, 75}}, {"dan", {33, 76}},  {"cy", {34, 75}},
      {"bob", {30, 70}}, {"trap", {30, 30}}, {"admin", {0, 0}}};
  for (const auto& [user, expected] : steps) {
    undo_trainings(*store, {store->training_log.list_trainings({.user = user}).items.at(0).id});
    CHECK(store->models.find_summary(shared_model)->totals.messages == expected);
    CHECK(is_consistent(*store));
  }
  CHECK(store->models.find_summary(shared_model)->totals == Totals{});
}

}  // namespace
}  // namespace hamlet::test
