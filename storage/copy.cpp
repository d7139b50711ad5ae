#include "storage/copy.hpp"

#include <filesystem>
#include <memory>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <unistd.h>

#include "classifier/text/format.hpp"
#include "storage/location.hpp"
#include "storage/migration.hpp"
#include "storage/tables/schema.hpp"

namespace hamlet::storage {
namespace {

Value read_value(const Row& row, const Column& column) {
  if (row.is_null(column.name)) return {};
  if (column.type == Column::Type::integer) return row.get_integer(column.name);
  const std::string_view bytes = row.get_bytes(column.name);
  return column.type == Column::Type::blob ? Value(Blob{bytes}) : bytes;
}

[[noreturn]] void reject_existing(const std::string& location) {
  throw Error(ErrorCode::invalid_database,
              format_text("{} holds data already: copy to a new file or an empty "
                          "PostgreSQL database",
                          redact_location(location)));
}

void copy_rows(Connection& source, const std::string& location) {
  const std::unique_ptr<Connection> target = connect({location, true});
  // A database in use is rejected without taking its lock.
  for (const Access access : {Access::read, Access::write}) {
    target->begin_transaction(access);
    if (target->detect_contents() != Contents::empty) reject_existing(location);
    if (access == Access::read) target->commit();
  }
  DatabaseHeader header = read_header(source);
  create_tables(*target, header);
  std::vector<Value> values;
  for (const Table& table : get_schema()) {
    if (table.is_history || table.name == "hamlet" || !header.has_table(table.name)) continue;
    source.run_query(format_text("SELECT * FROM {}", table.name), {}, [&](const Row& row) {
      values.clear();
      for (const Column& column : table.columns) values.push_back(read_value(row, column));
      target->insert_values(table.name, values);
    });
  }
  if (header.is_old) {
    migrate_models(source, *target, header);
    write_header(*target, header);
  }
  target->commit();
}

void require_empty_path(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::exists(path, ignored) && std::filesystem::file_size(path, ignored) != 0) {
    reject_existing(path);
  }
}

void rename_durably(const std::string& from, const std::string& to) {
  std::filesystem::rename(from, to);
  const int directory =
      open(std::filesystem::absolute(to).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  fsync(directory);
  close(directory);
}

}  // namespace

void copy_database(Connection& source, const std::string& location) {
  validate_location(location);
  if (is_postgres_url(location)) {
    copy_rows(source, location);
    return;
  }
  require_empty_path(location);
  const std::string partial = format_text("{}.{}.partial", location, gettid());
  try {
    copy_rows(source, partial);
    require_empty_path(location);
    rename_durably(partial, location);
  } catch (...) {
    std::error_code ignored;
    for (const char* suffix : {"", "-journal"}) std::filesystem::remove(partial + suffix, ignored);
    throw;
  }
}

}  // namespace hamlet::storage
