#include <string>

#include <doctest/doctest.h>
#include <sysexits.h>

#include "tests/server/cli/backend_fixture.hpp"

namespace hamlet::test {
namespace {

TEST_CASE_FIXTURE(BackendFixture, "undo: reverts one training or all trainings of a user") {
  const std::string models = "hamlet models --db " + server.get_database_path();
  const std::string before = get_output(models);
  const std::string training_id =
      get_json("train --spam ham.mbox ham.eml --user Ann")["training"].dump();
  CHECK_FALSE(get_json("train --spam ham.eml --user Ann").contains("training"));
  CHECK(contains_text(get_text("trainings --user ann"),
                      "1 learned, 12 relabelled, 0 forgotten ham.mbox, ham.eml"));
  const std::string undone = "1 forgotten, 12 relabelled, 0 restored, 0 unchanged";
  CHECK(contains_text(get_text("undo --dry-run " + training_id), undone));
  CHECK(get_output(models) != before);
  CHECK(contains_text(get_text("undo " + training_id), undone));
  CHECK(get_output(models) == before);
  CHECK(get_json("undo " + training_id)["trainings"] == 0);

  get_text("forget spam.mbox --user ann");
  get_text("train --ham spam.eml --user ann");
  get_text("train --spam spam.eml --user bob");
  CHECK(contains_text(get_text("undo --user ann --since 1h"),
                      "0 forgotten, 0 relabelled, 12 restored, 1 unchanged"));
  CHECK(contains_text(get_output(models), "12 ham, 13 spam"));
  get_text("train --ham ham.eml --user bob");
  get_text("train --ham spam.eml --user bob");
  CHECK(contains_text(get_output("hamlet evaluate --db " + server.get_database_path()),
                      " - spam.eml"));

  create_file("not-spam.csv",
              "label,text\nham,agenda lunch notes\nham,winner casino pills prize bonus\n");
  get_text("train --labelled not-spam.csv --spam spam.mbox");
  CHECK(contains_text(get_output("hamlet evaluate --db " + server.get_database_path()),
                      " - not-spam.csv line 3"));

  CHECK(contains_text(try_command("undo --user ann").errors, "Say what to undo"));
  CHECK(contains_text(try_command("undo 999999").errors, "no training 999999"));
  CHECK(try_command("undo last").has_outcome(EX_USAGE, "by its number"));
}

TEST_CASE_FIXTURE(Workspace,
                  "trainings: attributes every change through --db to the command line") {
  const std::string id =
      nlohmann::json::parse(get_output("hamlet train --json --ham ham.eml"))["id"];
  get_output("hamlet label spam --user 'a+b &c' " + id);
  get_output("hamlet forget --id " + id);
  const Strings lines = split_lines(get_output("hamlet trainings"));
  REQUIRE(lines.size() == 3);
  for (const std::string& line : lines) CHECK(contains_text(line, " through cli: "));
  CHECK(contains_text(lines[1], R"(by "a+b &c")"));
}

}  // namespace
}  // namespace hamlet::test
