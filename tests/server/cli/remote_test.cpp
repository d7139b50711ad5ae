#include <csignal>
#include <string>
#include <utility>

#include <doctest/doctest.h>
#include <sysexits.h>

#include "tests/server/cli/workspace.hpp"
#include "tests/support/running_server.hpp"

namespace hamlet::test {
namespace {

/// The id counts writes, and a command checkpoints sooner than a server.
std::string strip_training_id(std::string output) {
  constexpr std::string_view key = R"("training":)";
  if (const std::size_t position = output.find(key); position != std::string::npos) {
    const std::size_t start = position + key.size();
    output.erase(start, output.find_first_not_of("0123456789", start) - start);
  }
  return output;
}

TEST_CASE_FIXTURE(Workspace, "remote backend: prints the same output as the local backend") {
  RunningServer server;
  server.train();
  get_output("hamlet backup hamlet.db --db " + server.get_database_path());
  create_file("sms.csv",
              "label,text\nham,lunch at noon\nspam,win cash\nspam,win cash\nmaybe,hello\n");
  create_file("deep.eml", "Subject: " + std::string(10'000, 'a') + "\n\nhello\n");
  create_file("odd.csv", "label,text\nham,\"Subject: not a field\nFrom: b\"\nspam,From me 12:00\n");
  create_file("mail/spam/1.eml", load_file("spam.eml"));
  create_file("mail/ham/1.eml", load_file("ham.eml"));
  create_file("mail/ham/empty.eml", "");
  const std::string id = get_output("hamlet classify spam.eml | cut -c 15-46 | tr -d '\\n'");

  for (const std::string& command : Strings{
           "classify ham.mbox sms.csv --explain 4 --prior 0.1",
           "classify --json --explain all --scoring textbook spam.eml deep.eml",
           "filter < spam.eml",
           "train --dry-run --labelled sms.csv --ham spam.eml --spam spam.eml",
           "train --json --labelled sms.csv",
           "train --json --model 'a+b&c@example.org' --spam - < ham.eml",
           "filter --model 'a+b&c@example.org' < ham.eml",
           "train --spam spam.eml",
           "forget --json --id " + id,
           "forget --dry-run sms.csv",
           "forget sms.csv spam.eml",
           "train --json --labelled mail odd.csv --spam ham.eml",
           "forget --dry-run mail mail",
           "classify odd.csv --explain all",
       }) {
    CAPTURE(command);
    const CommandResult local = run_command("hamlet " + command);
    const CommandResult remote =
        run_command("hamlet " + command + " --server " + server.get_url("/"));
    CHECK(remote.has_outcome(EX_OK, ""));
    CHECK(strip_training_id(remote.output) == strip_training_id(local.output));
    CHECK(remote.errors == local.errors);
  }
}

TEST_CASE_FIXTURE(Workspace,
                  "remote backend: uploads a corpus or its readable prefix in one request") {
  RunningServer server;
  const std::string server_option = " --server " + server.get_url();
  get_output("hamlet train --ham ham.mbox --spam spam.mbox" + server_option);
  const std::string metrics = server.get("/metrics").body;
  CHECK(contains_text(metrics, R"(outcome="learned"} 24)"));
  CHECK(contains_text(metrics, R"(count{route="/v1/train"} 1)"));

  get_output("gzip -c ham.mbox | head -c -12 > cut.gz");
  train_model();
  const CommandResult local = run_command("hamlet forget cut.gz");
  const CommandResult remote = run_command("hamlet forget cut.gz" + server_option);
  CHECK(remote.has_outcome(EX_DATAERR, "forgotten before that point"));
  CHECK(remote.output == local.output);
}

TEST_CASE_FIXTURE(Workspace, "remote backend: exits with the same status as the local backend") {
  RunningServer server;
  const std::string id(32, '0');
  for (const auto& [command, expected_status] : std::initializer_list<std::pair<std::string, int>>{
           {"senders ham example.org", EX_USAGE},
           {"senders ham ''", EX_USAGE},
           {"undo --user ann", EX_USAGE},
           {"senders delete @example.org", EX_DATAERR},
           {"undo 999999", EX_DATAERR},
           {"label ham " + id, EX_DATAERR},
           {"forget --keep-newest 1 --model ann", EX_DATAERR}}) {
    CAPTURE(command);
    CHECK(run_command("hamlet " + command + " --db " + server.get_database_path()).status ==
          expected_status);
    CHECK(run_command("hamlet " + command + " --server " + server.get_url()).status ==
          expected_status);
  }
}

TEST_CASE_FIXTURE(Workspace, "remote backend: reports why the server rejected an upload") {
  RunningServer server({"--max-upload-bytes", "1000"});
  CHECK(run_command("hamlet train --ham ham.mbox --server " + server.get_url())
            .has_outcome(EX_DATAERR, "1000 bytes"));
}

TEST_CASE_FIXTURE(Workspace,
                  "remote backend: sends the least privileged token and never prints it") {
  RunningServer server({}, {"HAMLET_TOKEN=full-secret", "HAMLET_CLASSIFY_TOKEN=lesser-secret"});
  create_file("lesser", "lesser-secret\r\n");
  create_file("c.conf",
              "db = unused.db\ntoken-file = unreadable\nclassify-token-file = lesser\nserver = " +
                  server.get_url());
  CHECK(contains_text(get_output("hamlet filter --config c.conf < ham.eml"), "verdict=unsure"));
  CHECK(contains_text(
      get_output("HAMLET_TOKEN=full-secret hamlet train --config c.conf --ham ham.eml"),
      "1 learned"));
  CHECK_FALSE(has_file("unused.db"));

  const std::string train = " hamlet train --ham ham.eml --server " + server.get_url();
  CHECK(run_command(train).has_outcome(EX_NOPERM, "HAMLET_TOKEN"));
  CHECK(run_command(train + " --token-file lesser").has_outcome(EX_NOPERM, "only classify"));
  const CommandResult wrong_token = run_command("HAMLET_TOKEN=wrong-secret" + train);
  CHECK(wrong_token.has_outcome(EX_NOPERM, "token"));
  CHECK_FALSE(contains_text(wrong_token.errors, "secret"));
}

TEST_CASE_FIXTURE(Workspace,
                  "filter: passes the message through if the server is stalled or wrong or down") {
  const auto is_passed_through = [&](const std::string& server, std::string_view expected_error) {
    const CommandResult result = run_command("hamlet filter --server " + server + " < ham.eml");
    return result.has_outcome(EX_TEMPFAIL, expected_error) && result.output == load_file("ham.eml");
  };
  std::string url;
  {
    RunningServer server;
    url = server.get_url();
    CHECK(is_passed_through(server.get_url("/elsewhere"), "404"));
    server.get_process().send_signal(SIGSTOP);
    CHECK(is_passed_through(url + " --timeout 1", "--timeout"));
    server.get_process().send_signal(SIGCONT);
  }
  CHECK(is_passed_through(url, "hamlet serve is running"));
}

TEST_CASE_FIXTURE(Workspace,
                  "remote backend: reports a 404 from another protocol as a protocol error") {
  RunningServer server({"--rspamd", "127.0.0.1:0"});
  const std::string url = "http://127.0.0.1:" + std::to_string(server.get_port("rspamd"));
  CHECK(run_command("hamlet classify ham.eml --server " + url).has_outcome(EX_PROTOCOL, "404"));
}

TEST_CASE_FIXTURE(Workspace, "remote backend: ignores proxies and rejects server-side options") {
  RunningServer server;
  RunningServer proxy({}, {"HAMLET_TOKEN=refuses-all"});
  const std::string classify = " hamlet classify ham.eml --server " + server.get_url();
  CHECK(run_command("no_proxy= http_proxy=" + proxy.get_url() + classify).status == EX_OK);
  CHECK(run_command(classify + " --spam-cutoff 0.5").has_outcome(EX_USAGE, "its own cut-offs"));
  CHECK(run_command("hamlet train --ham ham.eml --provisional 0 --server " + server.get_url())
            .has_outcome(EX_USAGE, "its own --provisional"));
  CHECK(run_command(classify + " --db hamlet.db").has_outcome(EX_USAGE, "not both"));
}

}  // namespace
}  // namespace hamlet::test
