#pragma once

#include <string>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include "tests/server/cli/workspace.hpp"
#include "tests/support/running_server.hpp"

namespace hamlet::test {

/// Runs a test case with --db, and again with --server.
class BackendFixture : public Workspace {
 public:
  BackendFixture() {
    SUBCASE("--db") { backend_option_ = " --db " + server.get_database_path(); }
    SUBCASE("--server") { backend_option_ = get_server_option(); }
    get_output("hamlet train --ham ham.mbox --spam spam.mbox" + get_server_option());
  }

  std::string get_server_option() { return " --server " + server.get_url(); }
  std::string get_text(const std::string& command) {
    return get_output("hamlet " + command + backend_option_);
  }
  nlohmann::json get_json(const std::string& command) {
    return nlohmann::json::parse(get_text(command + " --json"));
  }
  CommandResult try_command(const std::string& command) {
    return run_command("hamlet " + command + backend_option_);
  }

  std::string get_output(const std::string& command) const {
    return Workspace::get_output(token_prefix + command);
  }
  CommandResult run_command(const std::string& command) const {
    return Workspace::run_command(token_prefix + command);
  }

  RunningServer server{{}, {"HAMLET_TOKEN=secret"}};

 private:
  static constexpr const char* token_prefix = "export HAMLET_TOKEN=secret; ";
  std::string backend_option_;
};

}  // namespace hamlet::test
