#include <string>
#include <utility>

#include <doctest/doctest.h>

#include "tests/server/cli/backend_fixture.hpp"
#include "tests/support/sample_mail.hpp"

namespace hamlet::test {
namespace {

TEST_CASE_FIXTURE(BackendFixture, "history: supports search and labelling and daily counts") {
  create_file("odd.eml",
              "From: Eve <EVE@example.net>\nSubject: =?utf-8?q?=C3=9Cber=1B[2J?=\n\nhello\n");
  for (const std::string file : {"spam", "odd", "ham"}) {
    get_output("hamlet filter" + get_server_option() + " < " + file + ".eml");
  }
  get_output("hamlet history" + get_server_option());  // Makes the server flush its queued entries.
  CHECK(get_json("history")["verdicts"][0]["from"] == "bob@example.org");
  CHECK(get_json("history --limit 1")["total"] == 3);
  CHECK(get_json("history --least-sure")["verdicts"][0]["from"] == "eve@example.net");
  CHECK(get_json("history --model ann")["total"] == 0);
  CHECK(split_lines(get_text("history üBER")).size() == 1);
  CHECK(contains_text(get_text("history üBER"), "eve@example.net Über\\u001b[2J"));

  const std::string id = get_json("history --verdict spam offers@")["verdicts"][0]["id"];
  const int training = get_json("label ham " + id)["training"];
  CHECK(contains_text(get_text("history " + id), "(labelled ham)"));
  CHECK(get_json("history --least-sure")["total"] == 2);
  CHECK(contains_text(get_text("history --daily"), "0 to spam, 1 to ham"));
  const std::string metrics =
      server.connect().request("GET", "/metrics", "", "Authorization: Bearer secret\r\n").body;
  CHECK(contains_text(metrics, R"(hamlet_daily_corrections{days_ago="0",label="ham"} 1)"));
  get_text("undo " + std::to_string(training));
  CHECK(contains_text(get_text("history --daily"), "0 to spam, 0 to ham"));
}

TEST_CASE("history: stores senders and subjects only with a full token and unless disabled") {
  for (const auto& [options, environment] :
       {std::pair<Strings, Strings>{{}, {}}, {{"--anonymous-history"}, {"HAMLET_TOKEN=secret"}}}) {
    RunningServer server(options, environment);
    const std::string_view token = "Authorization: Bearer secret\r\n";
    server.post("/v1/classify", make_sample_mail(Label::ham, 1), token);
    const auto reply = server.connect().request("GET", "/v1/verdicts", "", token).parse_json();
    CHECK(reply["headings"] == false);
    CHECK_FALSE(reply["verdicts"].at(0).contains("from"));
    CHECK_FALSE(contains_text(
        Workspace().get_output("hamlet history --db " + server.get_database_path()), "bob@"));
  }
}

}  // namespace
}  // namespace hamlet::test
