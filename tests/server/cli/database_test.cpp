#include <string>

#include <doctest/doctest.h>
#include <sqlite3.h>
#include <sysexits.h>

#include "tests/server/cli/workspace.hpp"
#include "tests/support/running_server.hpp"

namespace hamlet::test {
namespace {

TEST_CASE_FIXTURE(Workspace, "local backend: a running server sees its changes") {
  RunningServer server;
  const auto wait_for_model_text = [&](const std::string& substring) {
    wait_until([&] { return contains_text(server.get("/v1/model").body, substring); });
  };
  get_output("hamlet train --ham ham.mbox --spam spam.mbox --db " + server.get_database_path());
  wait_for_model_text(R"("spam":12,"ham":12)");
  CHECK(contains_text(server.post("/v1/classify", load_file("spam.eml")).body,
                      R"("verdict":"spam")"));
  get_output("hamlet forget spam.mbox --db " + server.get_database_path());
  wait_for_model_text(R"("spam":0,"ham":12)");
}

TEST_CASE_FIXTURE(Workspace, "backup: a copy of a live database restores the same scores") {
  RunningServer server;
  server.train();
  server.train(2, "alice@example.org");
  const std::string classify = "hamlet classify --json --model alice@example.org ham.eml spam.eml";
  const std::string before = get_output(classify + " --db " + server.get_database_path());

  get_output("hamlet backup backup.db --db " + server.get_database_path());
  CHECK(get_output("stat -c %a backup.db") == "600\n");
  CHECK(run_command("hamlet backup backup.db --db " + server.get_database_path())
            .has_outcome(EX_CANTCREAT, "already"));
  get_output("hamlet copy backup.db hamlet.db");
  CHECK(get_output(classify) == before);
  CHECK(contains_text(get_output("hamlet check"), "shared: ok (30 ham, 30 spam"));
}

TEST_CASE_FIXTURE(Workspace, "check: detects a wrong count") {
  train_model();
  sqlite3* database = nullptr;
  REQUIRE(sqlite3_open(get_path("hamlet.db").c_str(), &database) == SQLITE_OK);
  CHECK(sqlite3_exec(database, "UPDATE messages SET label = 'spam'", nullptr, nullptr, nullptr) ==
        SQLITE_OK);
  sqlite3_close(database);
  const CommandResult result = run_command("hamlet check");
  CHECK(result.has_outcome(EX_DATAERR, "backup"));
  CHECK(contains_text(result.output, "shared: DAMAGED"));
}

TEST_CASE_FIXTURE(Workspace, "train: does not modify a file that is not a database") {
  const std::string before = load_file("ham.mbox");
  CHECK(run_command("hamlet train --db ham.mbox --spam spam.eml")
            .has_outcome(EX_NOINPUT, "ham.mbox"));
  CHECK(load_file("ham.mbox") == before);
}

TEST_CASE_FIXTURE(Workspace, "models: lists all models and deletes only a personal one") {
  train_model();
  get_output("hamlet train --model Alice@Example.org --spam spam.eml");
  CHECK(contains_text(get_output("hamlet models list"), "alice@example.org: 0 ham, 1 spam"));
  CHECK(run_command("hamlet models delete shared").has_outcome(EX_USAGE, "shared"));
  CHECK(run_command("hamlet models delete bob").has_outcome(EX_DATAERR, "bob"));
  get_output("hamlet models delete ALICE@example.org");
  CHECK(split_lines(get_output("hamlet models")).size() == 1);
}

}  // namespace
}  // namespace hamlet::test
