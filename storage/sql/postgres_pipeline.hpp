#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "storage/sql/connection.hpp"

struct pg_conn;
struct pg_result;

namespace hamlet::storage {

/// Copies of a statement's values, in PostgreSQL's binary form. Every integer is a bigint.
class Parameters {
 public:
  Parameters() = default;
  explicit Parameters(std::span<const Value> values) { append(values); }

  void append(std::span<const Value> values);
  std::size_t size() const { return lengths_.size(); }

 private:
  friend class Pipeline;
  static constexpr int null_length = -1;

  std::string bytes_;
  std::vector<int> lengths_;
};

/// One libpq session in pipeline mode: statements are prepared once, and sent without waiting for
/// the results of earlier ones. Every call has a timeout. Threads must not share it.
/// After any exception it must be destroyed, which rolls its transaction back.
class Pipeline {
 public:
  explicit Pipeline(const std::string& url);

  void send_statement(std::string_view sql, const Parameters& parameters = {},
                      RowCallback on_row = {});

  /// TCP keepalive detects an unreachable host. This is for a server that does not respond.
  static constexpr std::chrono::milliseconds default_timeout{30'000};

  /// Reads the results of all statements that were sent.
  void read_results(std::chrono::milliseconds timeout = default_timeout);

  /// The server keeps the old statements until the session ends.
  void clear_statements() { names_.clear(); }

  bool is_idle() const { return pending_callbacks_.empty(); }
  bool is_in_transaction() const;

 private:
  using Result = std::unique_ptr<pg_result, void (*)(pg_result*)>;

  const std::string& prepare_statement(std::string_view sql);
  void receive_rows(const RowCallback& on_row);
  Result read_result();
  void flush_output();
  void poll_socket(short events);
  void require_success(bool success) const;
  [[noreturn]] void throw_error(ErrorCode error_code, std::string_view cause) const;

  std::string redacted_url_;
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> session_;
  std::map<std::string, std::string, std::less<>> names_;  ///< Of prepared statements, by SQL.
  std::deque<RowCallback> pending_callbacks_;              ///< One for each unread result.
  std::size_t prepared_count_ = 0;
  std::size_t unsent_bytes_ = 0;
  std::chrono::milliseconds timeout_ = default_timeout;
};

}  // namespace hamlet::storage
