#include <string>

#include <doctest/doctest.h>
#include <sysexits.h>

#include "classifier/limits.hpp"
#include "tests/server/cli/workspace.hpp"

namespace hamlet::test {
namespace {

TEST_CASE_FIXTURE(Workspace, "filter: adds the verdict and removes a forged one") {
  train_model();
  const std::string mail = load_file("spam.eml");
  const std::string filtered = get_output("hamlet filter", "X-Spam-Flag: NO\n" + mail);
  CHECK(filtered.starts_with("X-Spam-Flag: YES"));
  CHECK(filtered.ends_with(mail));
  CHECK_FALSE(contains_text(filtered, "X-Spam-Flag: NO"));
}

TEST_CASE_FIXTURE(Workspace, "filter: passes the message through and exits 75 on failure") {
  train_model();
  create_file("bad.conf", "colour = red\n");
  for (const std::string command :
       {"hamlet filter --db missing.db", "hamlet filter --db ham.mbox", "hamlet filter --bogus",
        "hamlet filter --prior 7", "hamlet filter --model", "hamlet filter stray",
        "hamlet --db hamlet.db filter", "hamlet filter --config bad.conf",
        "HAMLET_PRIOR=high hamlet filter", "hamlet filter --server nowhere"}) {
    CAPTURE(command);
    const CommandResult result = run_command(command + " < spam.eml");
    CHECK(result.has_outcome(EX_TEMPFAIL, "hamlet: "));
    CHECK(result.output == load_file("spam.eml"));
  }
}

TEST_CASE_FIXTURE(Workspace, "filter: exits 75 if its output cannot be written") {
  train_model();
  CHECK(run_command("hamlet filter < spam.eml > /dev/full").has_outcome(EX_TEMPFAIL, "No space"));
  create_file("long.eml", load_file("spam.eml") + std::string(2'000'000, '\n'));
  CHECK(contains_text(run_command("(hamlet filter < long.eml; echo exit $? >&2) | true").errors,
                      "exit 75"));
}

TEST_CASE_FIXTURE(Workspace, "filter: passes an oversized message through even if spooling fails") {
  train_model();
  const std::string mail = load_file("spam.eml") + std::string(max_message_bytes, 'x') + "\nend\n";
  create_file("huge.eml", mail);
  const std::string filtered = get_output("hamlet filter < huge.eml");
  CHECK(contains_text(filtered.substr(0, 200), "verdict=unscored"));
  CHECK(filtered.ends_with(mail));

  const CommandResult result =
      run_command("(ulimit -f 10000; hamlet filter < huge.eml) | cmp - huge.eml");
  CHECK(result.has_outcome(EX_OK, "TMPDIR"));
}

}  // namespace
}  // namespace hamlet::test
