#include <csignal>
#include <string>
#include <vector>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include "classifier/text/format.hpp"
#include "server/milter/packet.hpp"
#include "tests/support/milter_client.hpp"
#include "tests/support/running_server.hpp"
#include "tests/support/sample_mail.hpp"

namespace hamlet::test {
namespace {

Lines add_milter_option(Lines options = {}) {
  options.insert(options.end(), {"--milter", "127.0.0.1:0"});
  return options;
}

std::string make_spam() { return make_sample_mail(Label::spam, 1000); }
std::string make_ham() { return make_sample_mail(Label::ham, 1000); }

TEST_CASE("milter: a personal ham rule prevents rejection and appears in the verdict log") {
  RunningServer server(add_milter_option({"--milter-user-models", "--milter-reject", "5"}));
  server.train();
  server.connect().request("PUT", "/v1/senders/@example.org?model=ann@example.org",
                           R"({"verdict": "ham"})");
  MilterClient postfix(server);
  CHECK(postfix.deliver(make_spam()).at(0).contains(" rule=@example.org "));
  CHECK(postfix.deliver(make_spam(), {"<bob@example.org>"}).back().starts_with("y550"));
  CHECK(server.get("/v1/verdicts?verdict=ham").parse_json()["verdicts"][0]["asked"] ==
        "ann@example.org");
}

TEST_CASE("milter: classifies each message of a connection") {
  RunningServer server(add_milter_option());
  MilterClient postfix(server);
  CHECK(postfix.deliver(make_spam()).at(0).contains("verdict=unsure"));
  server.train();

  const std::string id = server.post("/v1/classify", make_spam()).parse_json()["id"];
  const Lines replies = postfix.deliver(make_spam());
  REQUIRE(replies.size() == 4);
  CHECK(replies[0].starts_with("i 0 X-Spam-Status: Yes, score="));
  CHECK(replies[0].ends_with(format_text("verdict=spam id={} model=shared", id)));
  CHECK(replies[1].starts_with("i 0 X-Spam-Score: "));
  CHECK(replies[2] == "i 0 X-Spam-Flag: YES");
  CHECK(replies[3] == "a");
  CHECK(postfix.deliver(make_ham()).at(2) == "i 0 X-Spam-Flag: NO");
  CHECK(postfix.deliver(make_spam() + std::string(300'000, '\n')) == replies);
  CHECK(server.get("/metrics").body.contains(R"(count{route="milter"} 4)"));

  INFO("forged fields are removed first, in reverse order");
  Lines edits{"m 2 x-spam-flag: ", "m 1 X-Spam-Level: ", "m 1 X-Spam-Flag: "};
  edits.insert(edits.end(), replies.begin(), replies.end());
  CHECK(postfix.deliver("X-Spam-Flag: NO\nX-Spam-Level: *\nx-spam-flag: NO\n" + make_spam()) ==
        edits);
}

TEST_CASE("milter: rejects spam only at or above the configured score") {
  for (const std::string score : {"5", "1000"}) {
    RunningServer server(add_milter_option({"--milter-reject", score}));
    server.train();
    MilterClient postfix(server);
    CHECK(postfix.deliver(make_spam()).back().starts_with(score == "5" ? "y550 5.7.1 " : "a"));
    CHECK(postfix.deliver(make_ham()).back() == "a");
  }
  Process invalid({get_hamlet_path(), "serve", "--db", "/dev/null/db", "--milter-reject", "4.9"});
  CHECK(invalid.wait() != 0);
  CHECK(invalid.read_stderr().contains("a score of 5 or more"));
}

TEST_CASE("milter: a single recipient selects a personal model if enabled") {
  for (const bool is_enabled : {false, true}) {
    RunningServer server(
        add_milter_option({is_enabled ? "--milter-user-models" : "--verdict-log"}));
    server.train(10, "ann@example.org");
    MilterClient postfix(server);
    const auto get_status = [&](const Lines& recipients) {
      return postfix.deliver(make_spam(), recipients).at(0);
    };
    CHECK(get_status({"<Ann@example.org>"})
              .ends_with(is_enabled ? "=ann@example.org" : "model=shared"));
    CHECK(get_status({"<bob@example.org>", "<ann@example.org>"}).ends_with("model=shared"));
    CHECK(get_status({"<\"a b\"@example.org>"}).ends_with("model=shared"));
  }
}

TEST_CASE("milter: accepts a message that exceeds the quotas and removes forged fields") {
  RunningServer server(
      add_milter_option({"--max-buffered-bytes", "1K", "--max-upload-bytes", "1K"}));
  MilterClient postfix(server);
  CHECK(postfix.deliver("X-Spam-Flag: NO\n" + make_spam() + std::string(300'000, '\n')) ==
        Lines{"m 1 X-Spam-Flag: ", "a"});
  CHECK(server.read_log().contains("event=milter_failed"));
  CHECK(postfix.deliver(make_ham()).size() == 4);
}

TEST_CASE("milter: an idle MTA outlasts the idle timeout but does not delay shutdown") {
  RunningServer server(add_milter_option({"--idle-timeout", "1"}));
  MilterClient postfix(server);
  CHECK(postfix.send_command('H', "client.example.org") == "c");
  CHECK(Socket(server.get_port()).read_to_end().empty());
  CHECK(postfix.deliver(make_ham()).back() == "a");
  server.get_process().send_signal(SIGTERM);
  CHECK(postfix.socket.read_to_end().empty());
  CHECK(server.get_process().wait() == 0);
}

TEST_CASE("milter: logs and closes a connection that uses another protocol") {
  RunningServer server(add_milter_option());
  Socket browser(server.get_port("milter"));
  browser.send("GET / HTTP/1.1\r\n\r\n");
  CHECK(browser.read_to_end().empty());
  CHECK(server.read_log().contains("event=milter_failed peer=127.0.0.1"));
}

TEST_CASE("milter: a Unix socket replaces only a stale socket file") {
  const TemporaryDirectory directory;
  const std::string path = directory / "milter";
  RunningServer server({"--milter", "unix:" + path});
  server.kill_and_restart();
  CHECK(server.read_log().contains("protocol=milter address=unix:" + path));
  for (const std::string& used_path : {path, server.get_database_path()}) {
    Process second({get_hamlet_path(), "serve", "--db", directory / "db", "--listen", "127.0.0.1:0",
                    "--milter", used_path});
    CHECK(second.wait() != 0);
    CHECK(second.read_stderr().contains("Cannot listen on unix:"));
  }
}

}  // namespace
}  // namespace hamlet::test
