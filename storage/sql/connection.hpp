#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "storage/options.hpp"

namespace hamlet::storage {

struct Blob {
  std::string_view bytes;
};

/// NULL, an integer, text or bytes.
using Value = std::variant<std::monostate, std::int64_t, std::string_view, Blob>;

/// One row of a result, valid during the call that it is passed to. A column that it lacks, as the
/// tables of an older format do, reads as NULL.
class Row {
 public:
  bool is_null(std::string_view column) const { return !find_column(column); }

  std::optional<std::int64_t> find_integer(std::string_view column) const {
    const std::optional<int> index = find_column(column);
    return index ? std::optional(get_integer_at(*index)) : std::nullopt;
  }
  std::int64_t get_integer(std::string_view column) const {
    return find_integer(column).value_or(0);
  }

  /// Reads text or a blob. Returns an empty string for NULL.
  std::string_view get_bytes(std::string_view column) const {
    const std::optional<int> index = find_column(column);
    return index ? get_bytes_at(*index) : "";
  }

  virtual std::int64_t get_integer_at(int index) const = 0;

 protected:
  ~Row() = default;

 private:
  /// Returns the index of `column`, or nullopt if it is missing or NULL.
  virtual std::optional<int> find_column(std::string_view column) const = 0;
  virtual std::string_view get_bytes_at(int index) const = 0;
};

using RowCallback = std::function<void(const Row&)>;

enum class Access : std::uint8_t {
  read,   ///< Reads a snapshot, and blocks no writer.
  write,  ///< Holds the one write lock of the database.
};

enum class Contents : std::uint8_t { empty, hamlet, foreign };

/// The backend-specific parts of the DDL statements.
struct Dialect {
  std::string_view integer;
  std::string_view text;
  std::string_view raw_text;  ///< Need not be UTF-8.
  std::string_view blob;
  std::string_view table_options;         ///< The options of CREATE TABLE, for a table with a key.
  std::string_view large_table_options;   ///< The same, for rows of several kilobytes.
  std::string_view large_column_options;  ///< For ALTER COLUMN in such a table. May be empty.
  std::span<const std::string_view> setup_statements;  ///< Statements for a new database.
};

/// The interface to SQLite or PostgreSQL. Threads must not share it. Calls throw Error. After
/// roll_back(), the next begin_transaction() reconnects if necessary.
class Connection {
 public:
  virtual ~Connection() = default;

  virtual void begin_transaction(Access access) = 0;
  virtual void commit() = 0;  ///< Durably.
  /// Ends any transaction, and drops deferred statements without calling their `on_row`.
  virtual void roll_back() noexcept = 0;

  /// Runs a statement, with `values` for $1, $2 and so on, at some time up to the next
  /// flush_statements() or commit(). Statements keep their order. `on_row` must not use this
  /// connection.
  void defer_statement(std::string_view sql, std::initializer_list<Value> values,
                       RowCallback on_row = {}) {
    send_statement(sql, values, std::move(on_row));
  }

  /// Adds a row to a table, deferred likewise.
  virtual void insert_values(std::string_view table, std::span<const Value> row) = 0;

  /// Waits for all deferred statements.
  virtual void flush_statements() = 0;

  /// Runs a statement now. Rows are streamed, so a result may be larger than memory.
  void run_query(std::string_view sql, std::initializer_list<Value> values, RowCallback on_row) {
    defer_statement(sql, values, std::move(on_row));
    flush_statements();
  }

  /// Discards the prepared statements if `version` differs from the last one. They have the result
  /// columns of the old schema, and any process may migrate it.
  void set_schema_version(std::int64_t version) {
    const std::int64_t previous = std::exchange(schema_version_, version);
    if (previous != 0 && previous != version) clear_statements();
  }

  std::int64_t get_schema_version() const { return schema_version_; }

  virtual Contents detect_contents() = 0;
  virtual const Dialect& get_dialect() const = 0;

  /// See Database::enable_concurrency(). Returns false on failure.
  virtual bool enable_concurrency() { return true; }

  /// Outside a transaction: checkpoints the WAL into the file that this connection opened.
  virtual void truncate_journal() noexcept {}
  /// Outside a transaction: returns free pages to the file system, if over a third are free.
  virtual void reclaim_space() {}

 private:
  virtual void send_statement(std::string_view sql, std::span<const Value> values,
                              RowCallback on_row) = 0;
  virtual void clear_statements() = 0;

  std::int64_t schema_version_ = 0;
};

/// Returns an INSERT of `row_count` rows, with a parameter for each value.
std::string format_insert(std::string_view table, std::size_t column_count, std::size_t row_count);

/// `options.create` lets it make an empty file that only its owner can read.
std::unique_ptr<Connection> connect(const StoreOptions& options);
std::unique_ptr<Connection> connect_sqlite(const StoreOptions& options);
std::unique_ptr<Connection> connect_postgres(const StoreOptions& options);

/// Returns the error for invalid stored data.
Error make_corruption_error(std::string_view detail);

}  // namespace hamlet::storage
