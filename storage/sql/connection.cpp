#include "storage/sql/connection.hpp"

#include "classifier/text/format.hpp"
#include "storage/location.hpp"

namespace hamlet::storage {

std::string format_insert(std::string_view table, std::size_t column_count, std::size_t row_count) {
  std::string sql = format_text("INSERT INTO {} VALUES ($1", table);
  for (std::size_t i = 1; i < column_count * row_count; ++i) {
    sql += i % column_count == 0 ? "), ($" : ", $";
    sql += std::to_string(i + 1);
  }
  return sql + ')';
}

std::unique_ptr<Connection> connect(const StoreOptions& options) {
  validate_location(options.location);
  return is_postgres_url(options.location) ? connect_postgres(options) : connect_sqlite(options);
}

Error make_corruption_error(std::string_view detail) {
  return {ErrorCode::invalid_database,
          format_text("The database is damaged ({}): restore it from a backup", detail)};
}

}  // namespace hamlet::storage
