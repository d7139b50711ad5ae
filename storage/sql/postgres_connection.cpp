#include <array>
#include <map>
#include <optional>

#include "storage/sql/connection.hpp"
#include "storage/sql/postgres_pipeline.hpp"

namespace hamlet::storage {
namespace {

/// Each statement is written for one index. By default the planner would cache a sequential scan
/// while a table is small. The timeouts release the write lock of a disconnected client.
constexpr std::string_view settings = R"(
  SELECT set_config(name, setting, false) FROM (VALUES
    ('plan_cache_mode', 'force_generic_plan'), ('enable_seqscan', 'off'),
    ('enable_bitmapscan', 'off'), ('enable_sort', 'off'), ('jit', 'off'),
    ('lock_timeout', $1), ('idle_in_transaction_session_timeout', '60s'),
    ('tcp_keepalives_idle', '5'), ('tcp_keepalives_interval', '1'), ('tcp_keepalives_count', '5'),
    ('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'))
  ) AS settings (name, setting))";

/// An advisory lock, unlike a row's, can also be held while the tables are being created.
constexpr std::string_view write_lock_statement = "SELECT pg_advisory_xact_lock(1215130740)";

constexpr auto postgres_setup =
    std::to_array<std::string_view>({R"(CREATE VIEW word_counts (model, token, spam, ham) AS
          SELECT name, encode(substr(tokens, 8 * place::int - 7, 8), 'hex'),
                 (tally ->> 1)::bigint, (tally ->> 0)::bigint
          FROM models JOIN pages ON pages.model = models.id,
               json_array_elements(tallies::json) WITH ORDINALITY AS entries (tally, place))"});

constexpr Dialect postgres_dialect{
    .integer = "bigint",
    .text = R"(text COLLATE "C")",
    .raw_text = "bytea",
    .blob = "bytea",
    .table_options = "",
    .large_table_options = "WITH (toast_tuple_target = 8160)",
    .large_column_options = "SET STORAGE EXTERNAL",  // Hashes do not compress.
    .setup_statements = postgres_setup};

/// A healthy server responds to BEGIN immediately, regardless of table locks.
constexpr std::chrono::milliseconds begin_timeout{1000};

/// A statement costs the server more than a row, so inserts are batched.
constexpr std::size_t rows_per_insert = 16;

class PostgresConnection final : public Connection {
 public:
  explicit PostgresConnection(const StoreOptions& options)
      : url_(options.location), lock_timeout_(options.lock_timeout) {}

  void begin_transaction(Access access) override {
    if (!pipeline_ || !try_resume_session(access)) {
      pipeline_.emplace(url_);
      defer_statement(settings, {std::to_string(lock_timeout_.count())});
      flush_statements();
      defer_begin(access);
      flush_statements();
    }
    if (access == Access::write) defer_statement(write_lock_statement, {});
  }

  void commit() override {
    flush_statements();  // A failure up to here guarantees that nothing was committed.
    run_query("COMMIT", {}, {});
  }

  // NOLINTNEXTLINE(bugprone-exception-escape): the session has already loaded libpq.
  void roll_back() noexcept override {
    unsent_.clear();
    if (pipeline_ && (!pipeline_->is_idle() || pipeline_->is_in_transaction())) pipeline_.reset();
  }

  void insert_values(std::string_view table, std::span<const Value> row) override {
    RowBuffer& rows = unsent_[std::string(table)];
    rows.values.append(row);
    if (++rows.count == rows_per_insert) send_rows(table, rows);
  }

  void flush_statements() override {
    send_all_rows();
    pipeline_->read_results();
  }

  Contents detect_contents() override {
    Contents found = Contents::empty;
    run_query("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()", {},
              [&](const Row& row) {
                if (found == Contents::hamlet) return;
                found =
                    row.get_bytes("tablename") == "hamlet" ? Contents::hamlet : Contents::foreign;
              });
    return found;
  }

  const Dialect& get_dialect() const override { return postgres_dialect; }

 private:
  struct RowBuffer {
    Parameters values;
    std::size_t count = 0;
  };

  void defer_begin(Access access) {
    defer_statement(access == Access::write ? "BEGIN ISOLATION LEVEL READ COMMITTED READ WRITE"
                                            : "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
                    {});
  }

  /// Returns false if the idle session was lost, or its server has become a standby.
  bool try_resume_session(Access access) {
    try {
      defer_begin(access);
      pipeline_->read_results(begin_timeout);
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  void send_statement(std::string_view sql, std::span<const Value> values,
                      RowCallback on_row) override {
    send_all_rows();
    pipeline_->send_statement(sql, Parameters(values), std::move(on_row));
  }

  void clear_statements() override { pipeline_->clear_statements(); }

  void send_rows(std::string_view table, RowBuffer& rows) {
    if (rows.count == 0) return;
    pipeline_->send_statement(format_insert(table, rows.values.size() / rows.count, rows.count),
                              rows.values);
    rows = {};
  }

  void send_all_rows() {
    for (auto& [table, rows] : unsent_) send_rows(table, rows);
  }

  std::string url_;
  std::chrono::milliseconds lock_timeout_;
  std::optional<Pipeline> pipeline_;
  std::map<std::string, RowBuffer> unsent_;  ///< By table.
};

}  // namespace

std::unique_ptr<Connection> connect_postgres(const StoreOptions& options) {
  return std::make_unique<PostgresConnection>(options);
}

}  // namespace hamlet::storage
