#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>  // SQLiteCpp/Column.h needs it, and does not include it.
#include <map>
#include <optional>
#include <thread>
#include <vector>

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <sqlite3.h>

#include "classifier/text/format.hpp"
#include "storage/sql/connection.hpp"
#include "storage/sql/sqlite_file.hpp"

namespace hamlet::storage {
namespace {

constexpr std::int64_t application_id = 0x486d6c74;  // "Hmlt"
constexpr std::chrono::milliseconds lock_retry_interval{1};

/// Large pages suit rows of some kilobytes. EXTRA is FULL, and as durable before WAL is turned on.
constexpr const char* pragmas = R"(
  PRAGMA page_size = 16384;
  PRAGMA cache_size = 12;
  PRAGMA synchronous = EXTRA;
  PRAGMA secure_delete = FAST;
  PRAGMA journal_size_limit = 67108864;
)";

/// A command for one message reads each page once, and fresh memory for it costs more than the
/// read. So the cache is small until a connection has inserted this many rows.
constexpr std::int64_t rows_before_full_cache = 64;
constexpr std::string_view full_cache_pragma = "PRAGMA cache_size = 128";

constexpr auto sqlite_setup =
    std::to_array<std::string_view>({"PRAGMA application_id = 0x486d6c74",
                                     R"(CREATE VIEW word_counts (model, token, spam, ham) AS
          SELECT name, lower(hex(substr(tokens, 8 * key + 1, 8))),
                 json_extract(value, '$[1]'), json_extract(value, '$[0]')
          FROM models JOIN pages ON pages.model = models.id, json_each(tallies))"});

constexpr Dialect sqlite_dialect{"INTEGER",       "TEXT", "TEXT", "BLOB",
                                 "WITHOUT ROWID", "",     "",     sqlite_setup};

/// SQLite's own handler backs off to 100 ms, and so misses the short intervals between commits.
int wait_for_lock(void* timeout, int attempt_count) {
  if (attempt_count * lock_retry_interval >= *static_cast<std::chrono::milliseconds*>(timeout))
    return 0;
  std::this_thread::sleep_for(lock_retry_interval);
  return 1;
}

class SqliteRow final : public Row {
 public:
  explicit SqliteRow(const SQLite::Statement& statement) : statement_(statement) {
    for (int index = 0; index < statement.getColumnCount(); ++index) {
      names_.emplace_back(statement.getColumnName(index));
    }
  }

  std::int64_t get_integer_at(int index) const override { return statement_.getColumn(index); }

 private:
  std::optional<int> find_column(std::string_view column) const override {
    const auto index = static_cast<int>(std::ranges::find(names_, column) - names_.begin());
    if (index == std::ssize(names_) || statement_.isColumnNull(index)) return std::nullopt;
    return index;
  }

  std::string_view get_bytes_at(int index) const override {
    const SQLite::Column value = statement_.getColumn(index);
    const auto* data = static_cast<const char*>(value.getBlob());
    return data == nullptr ? "" : std::string_view(data, value.getBytes());
  }

  const SQLite::Statement& statement_;
  std::vector<std::string_view> names_;
};

void bind_value(SQLite::Statement& statement, int index, const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    statement.bind(index, *integer);
  } else if (const auto* text = std::get_if<std::string_view>(&value)) {
    statement.bind(index, std::string(*text));
  } else if (const auto* blob = std::get_if<Blob>(&value)) {
    const void* data = blob->bytes.empty() ? "" : blob->bytes.data();  // A null pointer is NULL.
    statement.bindNoCopy(index, data, static_cast<int>(blob->bytes.size()));
  } else {
    statement.bind(index);
  }
}

class SqliteConnection final : public Connection {
 public:
  explicit SqliteConnection(const StoreOptions& options)
      : file_(options.location, options.create), lock_timeout_(options.lock_timeout) {}

  void begin_transaction(Access access) override {
    open_if_needed();
    if (access == Access::write && write_status_ != SQLITE_OK) throw make_error(write_status_, "");
    defer_statement(access == Access::write ? "BEGIN IMMEDIATE" : "BEGIN", {});
  }

  void commit() override {
    defer_statement("COMMIT", {});
    set_checkpoint_on_close(true);
  }

  void roll_back() noexcept override {
    if (!database_) return;
    // Also outside a transaction: a BEGIN that timed out stays active, and fails the next COMMIT.
    for (auto& [sql, statement] : statements_) statement.tryReset();
    if (sqlite3_get_autocommit(database_->getHandle()) == 0) database_->tryExec("ROLLBACK");
  }

  void insert_values(std::string_view table, std::span<const Value> row) override {
    if (++rows_inserted_ == rows_before_full_cache) defer_statement(full_cache_pragma, {});
    std::string& sql = inserts_[std::string(table)];
    if (sql.empty()) sql = format_insert(table, row.size(), 1);
    send_statement(sql, row, {});
  }

  void flush_statements() override {}

  Contents detect_contents() override {
    Contents found = Contents::foreign;
    run_query("SELECT *, (SELECT count(*) FROM sqlite_schema) AS tables FROM pragma_application_id",
              {}, [&](const Row& row) {
                const std::int64_t id = row.get_integer("application_id");
                if (id == application_id) found = Contents::hamlet;
                if (id == 0 && row.get_integer("tables") == 0) found = Contents::empty;
              });
    return found;
  }

  const Dialect& get_dialect() const override { return sqlite_dialect; }

  bool enable_concurrency() override {
    open_if_needed();
    if (write_status_ != SQLITE_OK) return false;
    // This takes a read lock first, so SQLite does not wait for the write lock by itself.
    const auto deadline = std::chrono::steady_clock::now() + lock_timeout_;
    int code = SQLITE_OK;
    while ((code = database_->tryExec("PRAGMA journal_mode = WAL")) == SQLITE_BUSY &&
           std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(lock_retry_interval);
    }
    return code == SQLITE_OK;
  }

  void truncate_journal() noexcept override {
    if (database_) database_->tryExec("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  void reclaim_space() override {
    open_if_needed();
    bool is_sparse = false;
    run_query("SELECT * FROM pragma_freelist_count, pragma_page_count", {}, [&](const Row& row) {
      is_sparse = 3 * row.get_integer("freelist_count") > row.get_integer("page_count");
    });
    if (!is_sparse) return;
    defer_statement("VACUUM", {});
    truncate_journal();
  }

 private:
  /// A file that could not be written is reopened each time, since its permissions may change.
  void open_if_needed() {
    if (database_ && write_status_ == SQLITE_OK) return;
    const bool had_journal = file_.has_journal();
    write_status_ = SQLITE_READONLY;
    try {
      if (file_.is_writable()) {
        open_database(file_.get_path(), SQLITE_OPEN_READWRITE, had_journal);
        write_status_ = SQLITE_OK;
        return;
      }
    } catch (const Error& cause) {
      if (cause.get_code() != ErrorCode::disk_full) throw;
      write_status_ = SQLITE_FULL;  // Even reading needs disk space, for the WAL index.
    }
    open_database(file_.make_read_only_uri(), SQLITE_OPEN_READONLY, had_journal);
  }

  void open_database(const std::string& name, int mode, bool had_journal) {
    statements_.clear();
    database_.reset();
    rows_inserted_ = 0;
    translate_errors([&] {
      database_.emplace(name, SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI | mode);
      sqlite3_busy_handler(database_->getHandle(), wait_for_lock, &lock_timeout_);
      set_checkpoint_on_close(!had_journal);  // A rejected file must not change.
      database_->exec(pragmas);
    });
  }

  void set_checkpoint_on_close(bool is_enabled) {
    sqlite3_db_config(database_->getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, is_enabled ? 0 : 1,
                      nullptr);
  }

  SQLite::Statement& prepare_statement(std::string_view sql) {
    if (const auto found = statements_.find(sql); found != statements_.end()) return found->second;
    std::string numbered(sql);
    if (!sql.starts_with("CREATE")) std::ranges::replace(numbered, '$', '?');
    return statements_.try_emplace(std::string(sql), *database_, numbered).first->second;
  }

  void send_statement(std::string_view sql, std::span<const Value> values,
                      RowCallback on_row) override {
    translate_errors([&] {
      SQLite::Statement& statement = prepare_statement(sql);
      statement.tryReset();
      int index = 0;
      for (const Value& value : values) bind_value(statement, ++index, value);
      if (!statement.executeStep()) return;
      const SqliteRow row(statement);
      do {
        if (on_row) on_row(row);
      } while (statement.executeStep());
    });
  }

  void clear_statements() override { statements_.clear(); }

  template <typename Work>
  void translate_errors(Work work) {
    errno = 0;
    try {
      work();
    } catch (const SQLite::Exception& cause) {
      // SQLite reports SQLITE_FULL only for ENOSPC on a write, not for a quota or a size limit.
      const bool is_disk_full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
      const int code = cause.getErrorCode() & 0xff;
      throw make_error(
          (code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && is_disk_full ? SQLITE_FULL : code,
          cause.what());
    }
  }

  Error make_error(int code, std::string_view detail) const {
    using enum ErrorCode;
    const auto make_file_error = [&](ErrorCode error_code, std::string_view problem) {
      return Error(error_code, format_text("{} {}", file_.get_path(), problem));
    };
    switch (code) {
      case SQLITE_BUSY:
        return make_file_error(storage_unavailable,
                               "is locked by another process: try again when it is done");
      case SQLITE_READONLY:
        return make_file_error(storage_unavailable,
                               "is read-only: make it and its directory writable");
      case SQLITE_FULL:
        return make_file_error(disk_full, "cannot grow because the disk is full: free some space");
      case SQLITE_NOTADB:
        return make_file_error(invalid_database, "is not a Hamlet database: specify another file");
      case SQLITE_CORRUPT:
      case SQLITE_CONSTRAINT:
      case SQLITE_ERROR:
        return make_corruption_error(format_text("{}: {}", file_.get_path(), detail));
      default:
        return make_file_error(storage_unavailable, format_text("cannot be used: {}", detail));
    }
  }

  SqliteFile file_;
  std::chrono::milliseconds lock_timeout_;
  int write_status_ = SQLITE_OK;  ///< Otherwise, why writes fail.
  std::int64_t rows_inserted_ = 0;
  std::optional<SQLite::Database> database_;
  std::map<std::string, SQLite::Statement, std::less<>> statements_;
  std::map<std::string, std::string> inserts_;  ///< SQL, by table.
};

}  // namespace

std::unique_ptr<Connection> connect_sqlite(const StoreOptions& options) {
  return std::make_unique<SqliteConnection>(options);
}

}  // namespace hamlet::storage
