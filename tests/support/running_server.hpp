#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/files.hpp"
#include "tests/support/http_client.hpp"
#include "tests/support/process.hpp"

namespace hamlet::test {

/// Polls until `condition` is true. Throws after one minute.
void wait_until(const std::function<bool()>& condition);

/// A `hamlet serve` process on a free port of 127.0.0.1, with its own database.
class RunningServer {
 public:
  /// `environment` has NAME=VALUE entries. `launcher` is a command that execs its arguments.
  explicit RunningServer(std::vector<std::string> options = {},
                         std::vector<std::string> environment = {},
                         const std::vector<std::string>& launcher = {});

  /// Stops the server, and fails the test unless it exits with 0, so that sanitizer reports count.
  ~RunningServer();

  /// Sends SIGKILL, and restarts on the same database.
  void kill_and_restart();

  /// Waits for the log line `event=listening protocol=PROTOCOL`, and returns its port.
  std::uint16_t get_port(std::string_view protocol = "http");
  std::string get_url(std::string_view target = "");
  HttpClient connect() { return HttpClient(get_port()); }

  /// Each uses a new connection.
  Response get(std::string_view target) { return connect().get(target); }
  Response post(std::string_view target, std::string_view body,
                std::string_view fields = mail_content_type) {
    return connect().post(target, body, fields);
  }

  /// Trains `model` on make_sample_mail() 0 to `count` - 1 of both labels.
  void train(int count = 30, std::string_view model = "shared");

  std::string get_database_path() const { return directory_ / "hamlet.db"; }
  const TemporaryDirectory& get_directory() const { return directory_; }
  Process& get_process() { return *process_; }
  std::string read_log() const { return process_->read_stderr(); }

 private:
  TemporaryDirectory directory_;
  std::vector<std::string> command_;
  std::vector<std::string> environment_;
  std::optional<Process> process_;
};

}  // namespace hamlet::test
