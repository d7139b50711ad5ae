#include <string>

#include <doctest/doctest.h>
#include <sysexits.h>

#include "tests/server/cli/workspace.hpp"
#include "tests/support/running_server.hpp"

namespace hamlet::test {
namespace {

TEST_CASE_FIXTURE(Workspace,
                  "settings: the command line overrides the environment and the config file") {
  train_model();
  create_file("c.conf", "prior = 0.1\njson = yes\nlisten = 127.0.0.1:0\n");
  const auto is_in_output = [&](const std::string& command, std::string_view substring) {
    return contains_text(get_output(command + " ham.eml"), substring);
  };
  CHECK(is_in_output("hamlet classify --config c.conf", R"("prior":0.1,)"));
  CHECK(is_in_output("HAMLET_CONFIG=c.conf HAMLET_PRIOR= hamlet classify", R"("prior":0.1,)"));
  CHECK(is_in_output("HAMLET_PRIOR=0.2 hamlet classify --config c.conf", R"("prior":0.2,)"));
  CHECK(is_in_output("HAMLET_PRIOR=0.2 hamlet classify --config c.conf --prior 0.3",
                     R"("prior":0.3,)"));
  CHECK_FALSE(is_in_output("hamlet classify --config c.conf --json=false", "{"));
  CHECK(is_in_output("HAMLET_SERVER=nowhere hamlet classify --db hamlet.db", "ham "));
}

TEST_CASE_FIXTURE(Workspace, "config file: accepts a BOM and CRLF and quotes and comments") {
  create_file(
      "c.conf",
      "\xEF\xBB\xBF# Ours\r\n\r\n  db = \"a, b #1.db\"  # quoted\r\nham=ham.mbox # first\r\n"
      "ham = 'ham.eml'\r\ndry_run = off");
  CHECK(contains_text(get_output("hamlet train --config c.conf"), "13 learned"));
  CHECK(has_file("a, b #1.db"));
}

TEST_CASE_FIXTURE(Workspace, "settings: an error names the origin of the value") {
  train_model();
  const auto is_rejected = [&](std::string_view config, std::string_view expected_error) {
    create_file("c.conf", config);
    return run_command("hamlet classify --config c.conf ham.eml")
        .has_outcome(EX_CONFIG, expected_error);
  };
  CHECK(is_rejected("\nlisetn = x\n", "c.conf line 2: Unknown key lisetn"));
  CHECK(is_rejected("[serve]\n", "line 1: Write each line as KEY = VALUE"));
  CHECK(is_rejected("prior = 0,5\n", "prior (c.conf line 1): Expected a number"));
  CHECK(is_rejected("db = a\ndb = b\n", "line 2): Specify it only once"));
  CHECK(is_rejected("db = \"a\n", "never closed"));
  CHECK(is_rejected("db =\n", "empty"));
  CHECK(run_command("hamlet check --config none.conf")
            .has_outcome(EX_CONFIG, "none.conf: No such file"));
  CHECK(run_command("HAMLET_THREADS=-1 hamlet classify").has_outcome(EX_CONFIG, "HAMLET_THREADS"));
  CHECK(run_command("hamlet classify --prior 0").has_outcome(EX_USAGE, "--prior"));
  CHECK(run_command("hamlet classify --colour").has_outcome(EX_USAGE, "no option '--colour'"));
  CHECK(run_command("hamlet serve --max-upload-bytes 1X").has_outcome(EX_USAGE, "512M"));
  CHECK(
      run_command("hamlet train --db --dry-run --ham ham.eml").has_outcome(EX_USAGE, "--db needs"));
  CHECK(run_command("hamlet learn").has_outcome(EX_USAGE, "no command 'learn'"));
}

TEST_CASE_FIXTURE(Workspace, "settings: no secret appears in help or errors") {
  create_file("bare.conf", "s3cret==\n");
  create_file("both.conf", "token = s3cret\ntoken-file = ham.eml\n");
  for (const std::string command :
       {"HAMLET_TOKEN=s3cret hamlet serve --help", "hamlet serve --token s3cret",
        "hamlet check --token=s3cret", "hamlet check postgresql://u:s3cret@127.0.0.1/db",
        "hamlet serve --config bare.conf", "hamlet serve --config both.conf",
        "hamlet classify ham.eml --server http://u:s3cret@127.0.0.1"}) {
    CAPTURE(command);
    const std::string output = run_command(command + " 2>&1").output;
    CHECK_FALSE(output.empty());
    CHECK_FALSE(contains_text(output, "s3cret"));
  }
}

TEST_CASE_FIXTURE(Workspace, "serve: reads tokens from files and rejects an empty one") {
  const TemporaryDirectory secrets;
  write_file(secrets / "token", "full\n");
  write_file(secrets / "c.conf", "classify-token = a#b,c\nspam-cutoff = 0.9\n");
  RunningServer server({"--token-file", secrets / "token", "--config", secrets / "c.conf"});
  HttpClient client = server.connect();
  CHECK(client.request("GET", "/v1/model", "", "Authorization: Bearer full\r\n").status == 200);
  CHECK(client.request("GET", "/v1/models", "", "Authorization: Bearer a#b,c\r\n").status == 403);

  create_file("empty", "\n");
  CHECK(run_command("hamlet serve --listen 127.0.0.1:0 --token-file empty")
            .has_outcome(EX_CONFIG, "empty"));
  CHECK_FALSE(has_file("hamlet.db"));
}

TEST_CASE_FIXTURE(Workspace,
                  "help: every option is in the manual and the man page and the completions") {
  CHECK(get_output("hamlet --version").starts_with("hamlet 0."));
  const std::string manual = read_file(HAMLET_MANUAL);
  const std::string man_page = get_output(R"(hamlet --man-page | tr -d '\\')");
  const Strings commands =
      split_lines(get_output("hamlet --help | grep -o '^  [a-z]*' | cut -c 3-"));
  CHECK(commands.size() == 15);
  for (const std::string& command : commands) {
    const std::string options =
        "hamlet " + command + " --help | grep -o '^  --[a-z-]*' | cut -c 3-";
    const Strings names = split_lines(get_output(options));
    CHECK(names.size() >= 2);
    const std::string completions =
        get_output("bash -c 'source <(hamlet --bash-completion); COMP_WORDS=(hamlet " + command +
                   " --); COMP_CWORD=2; _hamlet hamlet --; echo \"${COMPREPLY[*]} \"'");
    for (const std::string& name : names) {
      CHECK_MESSAGE(contains_text(manual, '`' + name), name);
      CHECK_MESSAGE(contains_text(man_page, name + ' '), name);
      CHECK_MESSAGE(contains_text(completions, name + ' '), name);
    }
  }
}

}  // namespace
}  // namespace hamlet::test
