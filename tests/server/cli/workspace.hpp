#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tests/support/files.hpp"

namespace hamlet::test {

using Strings = std::vector<std::string>;

struct CommandResult {
  int status = 0;
  std::string output;
  std::string errors;

  /// Whether the status is `expected_status` and standard error contains `expected_error`. If not,
  /// logs both actual values.
  bool has_outcome(int expected_status, std::string_view expected_error) const;
};

bool contains_text(std::string_view text, std::string_view substring);
Strings split_lines(std::string_view text);

/// A temporary directory in which to run hamlet. It contains ham.mbox and spam.mbox, of 12 messages
/// each, and ham.eml and spam.eml, which are in neither.
class Workspace {
 public:
  Workspace();

  /// `command` is a line of sh in which `hamlet` is the program under test.
  CommandResult run_command(const std::string& command, std::string_view input = "") const;

  /// Returns the standard output of a command that must succeed.
  std::string get_output(const std::string& command, std::string_view input = "") const;

  /// Trains hamlet.db on both mailboxes.
  void train_model() const { get_output("hamlet train --ham ham.mbox --spam spam.mbox"); }

  std::string get_path(std::string_view name) const { return directory_ / name; }
  void create_file(std::string_view name, std::string_view bytes) const {
    write_file(directory_ / name, bytes);
  }
  std::string load_file(std::string_view name) const { return read_file(directory_ / name); }
  bool has_file(std::string_view name) const { return exists(directory_ / name); }

 private:
  TemporaryDirectory directory_;
};

}  // namespace hamlet::test
