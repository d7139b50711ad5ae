#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "storage/options.hpp"
#include "storage/sql/connection.hpp"
#include "storage/sql/sqlite_file.hpp"
#include "storage/tables/schema.hpp"

namespace hamlet::storage {

struct Transaction {
  Connection& sql;
  DatabaseHeader
      header;  ///< A writer draws sequence numbers from it, and it is saved with the commit.
};

/// Runs transactions on a pool of connections, and records their errors. Threads may share it.
class Database {
 public:
  using Work = std::function<void(Transaction&)>;

  /// Opens a Hamlet database or, if `options.create` is set, an empty one. Throws for anything
  /// else, and leaves it unmodified.
  explicit Database(const StoreOptions& options);
  ~Database();

  /// For tokenize().
  std::uint64_t get_seed() const { return static_cast<std::uint64_t>(seed_); }

  /// Runs `work` on a snapshot.
  void read(const Work& work);

  /// The same, for work whose failure says nothing about the database's health.
  void read_unmonitored(const Work& work) { run_transaction(Access::read, work); }

  /// `work` holds the write lock. All of it is durable on return; on a throw, all or none is.
  /// An older format is read as it is, and migrated before the first write.
  void write(const Work& work);
  void write_unmonitored(const Work& work);
  void migrate_if_old();
  bool is_old() const { return is_old_; }

  /// Copies a snapshot of all but the history to a new file or an empty PostgreSQL database, in the
  /// current format. Training goes on meanwhile. `location` gets all of it or nothing.
  void copy_to(const std::string& location);

  /// See Connection::reclaim_space().
  void reclaim_space();

  /// From now on readers and the writer do not wait for each other. Until then, a new SQLite file
  /// writes each page once, not twice, which makes the first corpus a quarter quicker. It changes
  /// the file, so read-only commands must not call it. A failure costs only speed, until the next
  /// call.
  void enable_concurrency() noexcept;

  /// Records why the cached models cannot be updated. Null clears it.
  void set_cache_error(const Error* error) { record_result(cache_error_, error); }

  /// Returns the error of the last read, or else the cache's, or else that of the last write. Never
  /// blocks on the database.
  std::optional<Error> get_last_error() const;

  /// Throws the failure of the last read, if the database was unavailable.
  void require_reachable() const;

 private:
  /// Returns whether `work` drew a sequence number.
  bool run_transaction(Access access, const Work& work);
  const Error* find_error() const;
  void require_same_file();
  void require_not_replaced();
  std::unique_ptr<Connection> acquire_connection();
  void release_connection(std::unique_ptr<Connection> connection, std::int64_t sequence_number);
  void record_result(std::optional<Error>& slot, const Error* error);

  StoreOptions options_;  ///< For further connections, which create nothing.
  std::int64_t seed_ = 0;
  FileIdentity file_;
  std::atomic<std::int64_t> latest_sequence_number_ = 0;  ///< Written under mutex_.
  std::atomic<bool> is_old_ = false;
  std::atomic<bool> is_replaced_ = false;
  std::atomic<bool> is_concurrent_ = false;

  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_connections_;  ///< Guarded by mutex_.
  std::optional<Error> read_error_;                            ///< Guarded by mutex_.
  std::optional<Error> cache_error_;                           ///< Guarded by mutex_.
  std::optional<Error> write_error_;                           ///< Guarded by mutex_.
};

}  // namespace hamlet::storage
