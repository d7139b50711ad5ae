// version-1/hamlet.db was written by schema and tokenizer version 1, and is never written again.
// It has a checkpoint of docs/sample. In the log after that, learned.eml is added as spam and one
// ham is removed. alice@example.org has learned.eml as ham.

#include <filesystem>

#include <doctest/doctest.h>

#include "tests/server/cli/workspace.hpp"

namespace hamlet::test {
namespace {

TEST_CASE_FIXTURE(Workspace, "compatibility: a version 1 database keeps its tokens and ids") {
  std::filesystem::copy(HAMLET_VERSION_1, get_path(""));
  get_output("hamlet check");
  const std::string models = get_output("hamlet models --json");
  CHECK(contains_text(models, R"("spam":13,"ham":11)"));
  CHECK(contains_text(models, "alice@example.org"));

  const std::string explained = get_output("hamlet classify --json --explain all learned.eml");
  CHECK(contains_text(explained, R"({"token":"無 料","spam":2,"ham":0,)"));
  CHECK(load_file("hamlet.db") == read_file(HAMLET_VERSION_1 "/hamlet.db"));

  CHECK(contains_text(get_output("hamlet train --spam learned.eml"), "1 duplicate"));
  CHECK_FALSE(contains_text(get_output("hamlet classify --json --explain all learned.eml"),
                            R"("spam":0,)"));
  CHECK(contains_text(get_output("hamlet train --spam learned.eml --model alice@example.org"),
                      "1 relabelled"));
  get_output("hamlet check");
  CHECK(contains_text(get_output("hamlet forget learned.eml " HAMLET_SAMPLE "/*.mbox"),
                      "24 forgotten"));
  CHECK(contains_text(get_output("hamlet models"), "shared: 0 ham, 0 spam, 0 tokens"));
}

}  // namespace
}  // namespace hamlet::test
