#include "storage/tables/schema.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <random>

#include "classifier/text/format.hpp"
#include "storage/options.hpp"
#include "storage/tables/models.hpp"

namespace hamlet::storage {

const std::vector<Table>& get_schema() {
  using enum Column::Type;
  // clang-format off
  const auto append_sample_columns = [](std::vector<Column> columns) {
    columns.insert(columns.end(), {
        {"model"}, {"id", blob}, {"label", text}, {"token_set"}, {"learned_at"},
        {"message_id", raw_text},
        {"role", text, 2}, {"brought_by", blob, 2}, {"set_aside", integer, 2},
        {"origin", integer, 2}, {"date", integer, 2}, {"tokenizer", integer, 2},
        {"place", raw_text, 2}, {"training", integer, 2}});
    return columns;
  };
  static const std::vector<Table> tables{
      {"hamlet", "", {
          {"schema_version"}, {"tokenizer_version"}, {"seed"}, {"stamp"}, {"last_drop"}}},
      {.name = "models", .key = "name", .columns = {
          {"name", text}, {"id"}, {"stamp"}, {"revision"},
          {"ham"}, {"spam"}, {"ham_tokens"}, {"spam_tokens"}, {"vocabulary"},
          {"checkpoint"}, {"checkpoint_ham"}, {"checkpoint_spam"}, {"checkpoint_vocabulary"},
          {"tail"}, {"trimmed"}, {"calibrated"}, {"calibration", text},
          {"provisional_ham", integer, 2}, {"provisional_spam", integer, 2},
          {"shards", blob, 2}},
       .dropped_columns = {
          "counted_ham", "counted_spam", "pairs", "origins", "mismatch", "doubted_percent"}},
      {"messages", "model, id", append_sample_columns({})},
      {.name = "versions", .key = "model, id, serial", .columns = append_sample_columns({
          {"serial"}, {"time"}, {"tokens", blob}}),
       .since = 2, .has_large_rows = true},
      {.name = "trainings", .key = "id", .columns = {
          {"id"}, {"time"}, {"model", text}, {"door", text}, {"who", raw_text},
          {"source", raw_text}, {"learned"}, {"relabelled"}, {"forgotten"}, {"undone"}},
       .since = 2},
      {.name = "senders", .key = "model, sender", .columns = {
          {"model", text}, {"sender", raw_text}, {"verdict", text}, {"stamp"}},
       .since = 2},
      {.name = "token_sets", .key = "id", .columns = {
          {"id"}, {"tokens", blob}},
       .has_large_rows = true},
      {"log", "model, revision", {
          {"model"}, {"revision"}, {"old_label", text}, {"new_label", text}, {"token_set"},
          {"kept", integer, 2}}},
      {.name = "pages", .key = "model, first_token", .columns = {
          {"model"}, {"first_token"}, {"tokens", blob}, {"tallies", text}},
       .has_large_rows = true},
      {.name = "verdicts", .key = "serial", .columns = {
          {"serial"}, {"time"}, {"id", blob}, {"asked", text}, {"model", text}, {"verdict", text},
          {"micro_log_odds"}, {"message_id", raw_text}, {"sender_kind", text},
          {"origin"}, {"date"}, {"by_rule"}, {"sender", raw_text}, {"subject", raw_text}},
       .since = 2, .is_history = true},
      {.name = "days", .key = "start", .columns = {
          {"start"}, {"ham"}, {"unsure"}, {"spam"}, {"to_ham"}, {"to_spam"}},
       .since = 2, .is_history = true},
      {.name = "traffic", .key = "model", .columns = {
          {"model", text}, {"messages"}, {"micro_known_share"}, {"confirmed_at"},
          {"unknown_domain", raw_text}, {"unknown_domain_token"}, {"votes"}},
       .since = 3, .is_history = true},
      {.name = "verdict_tokens", .key = "serial", .columns = {
          {"serial"}, {"tokens", blob}},
       .since = 2, .has_large_rows = true, .is_history = true}};
  // clang-format on
  return tables;
}

namespace {

struct Index {
  std::string_view definition;
  int since;
};

constexpr std::array indexes{
    Index{"brought ON messages (model, brought_by) WHERE brought_by IS NOT NULL", 2},
    Index{"versions_by_time ON versions (time)", 2},
    Index{"trainings_by_time ON trainings (time)", 2},
    Index{"senders_by_stamp ON senders (stamp)", 2},
    // Without statistics, SQLite scans the model's rows unless this index covers the query.
    Index{"messages_by_message_id ON messages (model, message_id, label, brought_by)", 3}};

std::string format_definition(const Column& column, const Dialect& dialect) {
  const std::array types{dialect.integer, dialect.text, dialect.raw_text, dialect.blob};
  return format_text("{} {}", column.name, types.at(static_cast<std::size_t>(column.type)));
}

void create_table(Connection& sql, const Table& table) {
  const Dialect& dialect = sql.get_dialect();
  std::string columns;
  for (const Column& column : table.columns) {
    columns += (columns.empty() ? "" : ", ") + format_definition(column, dialect);
  }
  const std::string suffix =
      table.key.empty()
          ? ")"
          : format_text(", PRIMARY KEY ({})) {}", table.key,
                        table.has_large_rows ? dialect.large_table_options : dialect.table_options);
  sql.defer_statement(format_text("CREATE TABLE {} ({}{}", table.name, columns, suffix), {});
  if (!table.has_large_rows || dialect.large_column_options.empty()) return;
  for (const Column& column : table.columns) {
    if (column.type == Column::Type::integer) continue;
    sql.defer_statement(format_text("ALTER TABLE {} ALTER {} {}", table.name, column.name,
                                    dialect.large_column_options),
                        {});
  }
}

void add_missing_definitions(Connection& sql, std::int64_t version) {
  for (const Table& table : get_schema()) {
    if (table.since > version) create_table(sql, table);
    for (const Column& column : table.columns) {
      if (table.since > version || column.since <= version) continue;
      sql.defer_statement(format_text("ALTER TABLE {} ADD {}", table.name,
                                      format_definition(column, sql.get_dialect())),
                          {});
    }
  }
  for (const auto& [definition, since] : indexes) {
    if (since > version) sql.defer_statement(format_text("CREATE INDEX {}", definition), {});
  }
}

/// Returns whether the version of `component` is older than `supported`. Throws if it is newer.
bool check_version(const Row& row, std::string_view component, int supported) {
  const std::int64_t found = row.get_integer(format_text("{}_version", component));
  if (found < 1) throw make_corruption_error(format_text("it has no {} version", component));
  if (found <= supported) return found < supported;
  throw Error(ErrorCode::invalid_database,
              format_text("The database was written by a newer Hamlet ({} version {}, and "
                          "this one reads {}): upgrade Hamlet",
                          component, found, supported));
}

}  // namespace

void insert_row(Connection& sql, std::string_view table,
                std::initializer_list<std::pair<std::string_view, Value>> values) {
  const std::vector<Column>& columns =
      std::ranges::find(get_schema(), table, &Table::name)->columns;
  std::vector<Value> row(columns.size());
  for (const auto& [name, value] : values) {
    row.at(std::ranges::find(columns, name, &Column::name) - columns.begin()) = value;
  }
  sql.insert_values(table, row);
}

bool DatabaseHeader::has_table(std::string_view table) const {
  return std::ranges::find(get_schema(), table, &Table::name)->since <= format;
}

DatabaseHeader read_header(Connection& sql) {
  std::optional<DatabaseHeader> header;
  sql.run_query("SELECT * FROM hamlet", {}, [&](const Row& row) {
    const bool old_schema = check_version(row, "schema", schema_version);
    const bool old_tokenizer = check_version(row, "tokenizer", tokenizer_version);
    header = {row.get_integer("seed"), row.get_integer("stamp"), row.get_integer("last_drop"),
              old_schema || old_tokenizer, row.get_integer("schema_version")};
  });
  if (!header) throw make_corruption_error("the table `hamlet` is empty");
  return *header;
}

void write_header(Connection& sql, const DatabaseHeader& header) {
  sql.defer_statement("UPDATE hamlet SET stamp = $1, last_drop = $2",
                      {header.sequence_number, header.last_drop});
}

void create_tables(Connection& sql, const DatabaseHeader& header) {
  add_missing_definitions(sql, 0);
  for (const std::string_view statement : sql.get_dialect().setup_statements)
    sql.defer_statement(statement, {});
  insert_row(sql, "hamlet",
             {{"schema_version", schema_version},
              {"tokenizer_version", tokenizer_version},
              {"seed", header.seed},
              {"stamp", header.sequence_number},
              {"last_drop", header.last_drop}});
}

void create_schema(Connection& sql) {
  std::random_device entropy;
  const DatabaseHeader header{.seed = std::uniform_int_distribution<std::int64_t>()(entropy),
                              .sequence_number = 1};
  create_tables(sql, header);
  save_model(sql, {.name = std::string(shared_model),
                   .id = header.sequence_number,
                   .sequence_number = header.sequence_number});
}

void upgrade_schema(Connection& sql, std::int64_t version) {
  add_missing_definitions(sql, version);
  for (const Table& table : get_schema()) {
    for (const std::string_view column : table.dropped_columns) {
      if (version == 2)
        sql.defer_statement(format_text("ALTER TABLE {} DROP {}", table.name, column), {});
    }
  }
  sql.defer_statement("UPDATE hamlet SET schema_version = $1, tokenizer_version = $2",
                      {schema_version, tokenizer_version});
}

}  // namespace hamlet::storage
