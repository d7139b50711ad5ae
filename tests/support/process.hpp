#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

#include "tests/support/files.hpp"

namespace hamlet::test {

/// Returns the path of the built `hamlet` executable.
std::string get_hamlet_path();

/// A child process, killed on destruction if it is still running. It inherits no HAMLET_* or proxy
/// variable.
class Process {
 public:
  /// `environment` has NAME=VALUE entries.
  explicit Process(std::vector<std::string> command, std::vector<std::string> environment = {},
                   std::string_view input = "");
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  pid_t get_pid() const { return pid_; }
  void send_signal(int number) const;
  bool is_running();

  /// Returns the exit status, or 128 plus the signal number.
  int wait();

  /// Each returns what the process has written so far.
  std::string read_stdout() const { return read_file(directory_ / "output"); }
  std::string read_stderr() const { return read_file(directory_ / "errors"); }

 private:
  void reap(int options);

  TemporaryDirectory directory_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

}  // namespace hamlet::test
