#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include "storage/sql/connection.hpp"

namespace hamlet::storage {

/// Incremented when the tables change. docs/storage.md describes them.
inline constexpr int schema_version = 3;

struct Column {
  enum class Type : std::uint8_t { integer, text, raw_text, blob };

  std::string_view name;
  Type type = Type::integer;
  int since = 1;  ///< The schema version that added it. It is NULL in older rows.
};

struct Table {
  std::string_view name;
  std::string_view key;
  std::vector<Column> columns;
  int since = 1;
  bool has_large_rows = false;
  std::vector<std::string_view> dropped_columns{};  ///< Those that only format 2 has.
  bool is_history = false;                          ///< Database::copy_to() skips its rows.
};

const std::vector<Table>& get_schema();

/// Adds a row, as Connection::insert_values() does. Columns that are left out are NULL.
void insert_row(Connection& sql, std::string_view table,
                std::initializer_list<std::pair<std::string_view, Value>> values);

/// The one row of the table `hamlet`.
struct DatabaseHeader {
  std::int64_t seed = 0;
  std::int64_t sequence_number = 0;  ///< Increases with every change. It also supplies ids.
  std::int64_t last_drop = 0;  ///< The sequence number of the last deletion of a model or rule.
  bool is_old = false;         ///< Whether migrate_database() has work to do.
  std::int64_t format = schema_version;

  std::int64_t draw_sequence_number() { return ++sequence_number; }
  /// An older format lacks some tables until it is migrated.
  bool has_table(std::string_view table) const;
};

/// Throws unless this version of Hamlet can use the database.
DatabaseHeader read_header(Connection& sql);
void write_header(Connection& sql, const DatabaseHeader& header);

/// Creates the tables in an empty database, with no row but `header`.
void create_tables(Connection& sql, const DatabaseHeader& header);

/// The same, with a random seed and an empty shared model.
void create_schema(Connection& sql);

/// Alters the tables from schema `version` to the current one.
void upgrade_schema(Connection& sql, std::int64_t version);

}  // namespace hamlet::storage
