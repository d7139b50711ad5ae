#include "storage/database.hpp"

#include <algorithm>
#include <utility>

#include "classifier/text/format.hpp"
#include "storage/copy.hpp"
#include "storage/location.hpp"
#include "storage/migration.hpp"
#include "storage/tables/models.hpp"

namespace hamlet::storage {
namespace {

constexpr std::size_t max_idle_connections = 4;

[[noreturn]] void reject_database(const std::string& location, std::string_view reason) {
  throw Error(ErrorCode::invalid_database, format_text("{} {}", redact_location(location), reason));
}

}  // namespace

Database::Database(const StoreOptions& options) : options_(options) {
  options_.create = false;
  std::unique_ptr<Connection> sql = connect(options);
  sql->begin_transaction(Access::read);
  Contents contents = sql->detect_contents();
  if (contents == Contents::empty) {
    if (!options.create) {
      throw Error(ErrorCode::empty_database,
                  format_text("{} is empty: set it up with `hamlet train` or `hamlet serve`",
                              redact_location(options_.location)));
    }
    sql->commit();
    sql->begin_transaction(Access::write);
    contents = sql->detect_contents();  // Another process may have created the tables.
    if (contents == Contents::empty) create_schema(*sql);
  }
  if (contents == Contents::foreign) {
    reject_database(options_.location,
                    "is not a Hamlet database, and holds other data: name a new or empty one");
  }
  const DatabaseHeader header = read_header(*sql);
  sql->set_schema_version(header.format);
  if (!find_model(*sql, shared_model)) throw make_corruption_error("it has no shared model");
  sql->commit();
  seed_ = header.seed;
  is_old_ = header.is_old;
  file_ = get_file_identity(options_.location);
  release_connection(std::move(sql), header.sequence_number);
}

Database::~Database() {
  if (get_file_identity(options_.location) == file_) return;
  for (const auto& connection : idle_connections_) connection->truncate_journal();
}

void Database::read(const Work& work) {
  try {
    run_transaction(Access::read, work);
    record_result(read_error_, nullptr);
  } catch (const Error& error) {
    record_result(read_error_, &error);
    throw;
  }
}

void Database::write(const Work& work) {
  try {
    migrate_if_old();
    if (run_transaction(Access::write, work)) record_result(write_error_, nullptr);
  } catch (const Error& error) {
    record_result(write_error_, &error);
    throw;
  }
}

void Database::write_unmonitored(const Work& work) {
  migrate_if_old();
  run_transaction(Access::write, work);
}

void Database::copy_to(const std::string& location) {
  read_unmonitored([&](Transaction& transaction) { copy_database(transaction.sql, location); });
}

void Database::reclaim_space() {
  std::unique_ptr<Connection> sql = acquire_connection();
  sql->reclaim_space();
  release_connection(std::move(sql), 0);
}

void Database::enable_concurrency() noexcept try {
  if (is_concurrent_) return;
  std::unique_ptr<Connection> sql = acquire_connection();
  if (sql->enable_concurrency()) is_concurrent_ = true;
  release_connection(std::move(sql), 0);
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): as the header says.
}

std::optional<Error> Database::get_last_error() const {
  const std::scoped_lock lock(mutex_);
  const Error* error = find_error();
  return error ? std::optional(error->clone()) : std::nullopt;
}

/// The caller holds mutex_.
const Error* Database::find_error() const {
  for (const auto* slot : {&read_error_, &cache_error_, &write_error_}) {
    if (*slot) return &**slot;
  }
  return nullptr;
}

void Database::require_reachable() const {
  const std::scoped_lock lock(mutex_);
  if (read_error_ && read_error_->get_code() == ErrorCode::storage_unavailable) {
    throw read_error_->clone();
  }
}

bool Database::run_transaction(Access access, const Work& work) {
  const std::int64_t min_sequence_number = latest_sequence_number_;
  std::unique_ptr<Connection> sql = acquire_connection();
  try {
    sql->begin_transaction(access);
    const DatabaseHeader header = read_header(*sql);
    sql->set_schema_version(header.format);
    // The cached models are invalid for a database that has lost commits or has another seed.
    if (header.seed != seed_ || header.sequence_number < min_sequence_number) is_replaced_ = true;
    require_not_replaced();

    Transaction transaction{*sql, header};
    work(transaction);
    const bool has_written = transaction.header.sequence_number != header.sequence_number;
    if (has_written) write_header(*sql, transaction.header);
    sql->commit();
    release_connection(std::move(sql), transaction.header.sequence_number);
    if (has_written) require_same_file();
    return has_written;
  } catch (...) {
    if (sql) {
      sql->roll_back();
      release_connection(std::move(sql), 0);
    }
    throw;
  }
}

void Database::migrate_if_old() {
  if (!is_old_) return;
  run_transaction(Access::write, [](Transaction& transaction) {
    migrate_database(transaction.sql, transaction.header);
  });
  is_old_ = false;
}

void Database::require_same_file() {
  if (get_file_identity(options_.location) != file_) is_replaced_ = true;
  require_not_replaced();
}

/// Truncates the WAL of the old file, which SQLite would otherwise apply to the new one.
void Database::require_not_replaced() {
  if (!is_replaced_) return;
  const std::scoped_lock lock(mutex_);
  for (const auto& connection : std::exchange(idle_connections_, {}))
    connection->truncate_journal();
  reject_database(options_.location,
                  "was deleted, replaced or restored while in use: restart Hamlet");
}

std::unique_ptr<Connection> Database::acquire_connection() {
  require_same_file();
  std::unique_lock lock(mutex_);
  if (idle_connections_.empty()) {
    lock.unlock();
    return connect(options_);
  }
  std::unique_ptr<Connection> connection = std::move(idle_connections_.back());
  idle_connections_.pop_back();
  return connection;
}

void Database::release_connection(std::unique_ptr<Connection> connection,
                                  std::int64_t sequence_number) {
  const std::scoped_lock lock(mutex_);
  latest_sequence_number_ = std::max(latest_sequence_number_.load(), sequence_number);
  if (idle_connections_.size() < max_idle_connections)
    idle_connections_.push_back(std::move(connection));
}

void Database::record_result(std::optional<Error>& slot, const Error* error) {
  std::unique_lock lock(mutex_);
  const bool was_healthy = find_error() == nullptr;
  slot = error ? std::optional(error->clone()) : std::nullopt;
  const bool is_healthy = find_error() == nullptr;
  lock.unlock();
  if (is_healthy != was_healthy && options_.on_health_change) options_.on_health_change(error);
}

}  // namespace hamlet::storage
