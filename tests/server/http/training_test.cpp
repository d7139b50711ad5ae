#include <atomic>
#include <csignal>
#include <filesystem>
#include <string>
#include <thread>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>
#include <sys/resource.h>

#include "tests/support/running_server.hpp"
#include "tests/support/sample_mail.hpp"

namespace hamlet::test {
namespace {

using nlohmann::json;

json get_message_counts(RunningServer& server) {
  return server.get("/v1/model").parse_json()["messages"];
}
json make_counts(int spam, int ham) { return {{"spam", spam}, {"ham", ham}}; }

TEST_CASE("train: deduplicates and relabels and forgets a message") {
  RunningServer server;
  HttpClient client = server.connect();
  const std::string mail = make_sample_mail(Label::spam, 1);
  json learned = client.post("/v1/train/spam", mail).parse_json();
  CHECK(learned["learned"] == 1);
  CHECK(learned["id"] == client.post("/v1/classify", mail).parse_json()["id"]);
  CHECK(client.post("/v1/train/spam", mail).parse_json()["duplicates"] == 1);
  CHECK(client.post("/v1/train/ham", mail).parse_json()["relabelled"] == 1);
  CHECK(get_message_counts(server) == make_counts(0, 1));
  CHECK(client.post("/v1/forget", "Received: from a by b\n" + mail).parse_json()["forgotten"] == 1);
  CHECK(client.post("/v1/forget", mail).parse_json()["forgotten"] == 0);
  CHECK(client.get("/v1/model").parse_json()["tokens"] == 0);
}

TEST_CASE("messages: relabels and forgets by id") {
  RunningServer server;
  HttpClient client = server.connect();
  const std::string id =
      client.post("/v1/train/spam", make_sample_mail(Label::ham, 1)).parse_json()["id"];
  const std::string path = "/v1/messages/" + id;
  CHECK(client.request("PUT", path, R"({"label": "ham"})").parse_json()["relabelled"] == 1);
  CHECK(get_message_counts(server) == make_counts(0, 1));
  for (const char* body : {R"({"label": "junk"})", "[", R"(["label"])"}) {
    CHECK(client.request("PUT", path, body).is_problem(400, R"({"label": "ham"})"));
  }
  CHECK(client.request("DELETE", path).parse_json()["forgotten"] == 1);
  CHECK(client.request("PUT", path, R"({"label": "ham"})").is_problem(404, id));
  CHECK(client.request("DELETE", "/v1/messages/1@example.org").is_problem(400, "32 hexadecimal"));
}

TEST_CASE("train: records the source from a parameter or a form") {
  RunningServer server;
  const auto get_source = [&](std::string_view target, const std::string& body,
                              std::string_view type) {
    server.post(target, body, type);
    return server.get("/v1/trainings").parse_json()["trainings"].at(0)["source"];
  };
  CHECK(get_source("/v1/train/ham", make_sample_mbox(Label::ham, 2), "") == "");
  CHECK(get_source("/v1/train/ham?source=in.mbox", make_sample_mbox(Label::ham, 3), "") ==
        "in.mbox");
  CHECK(
      get_source("/v1/train/ham",
                 "--b\r\nContent-Disposition: form-data; name=file; filename=\"my mail\"\r\n\r\n" +
                     make_sample_mbox(Label::ham, 4) + "\r\n--b--\r\n",
                 "Content-Type: multipart/form-data; boundary=b\r\n") == "my mail");
}

TEST_CASE("train: a dry run reports the same counts as the real upload") {
  RunningServer server;
  server.post("/v1/train/ham", R"({"text": "one"})", json_content_type);
  const std::string table =
      "label,text\nspam,one\nspam,two\nspam,two\nham,two\nham,one\nmaybe,three\n";
  json dry = server.post("/v1/train?dry_run=true", table, "").parse_json();
  CHECK(get_message_counts(server) == make_counts(0, 1));
  json real = server.post("/v1/train", table, "").parse_json();
  CHECK(dry.erase("dry_run") == 1);
  real.erase("training");
  CHECK(dry == real);
  CHECK(real["relabelled"] == 3);
  CHECK(real["skipped"] == 1);
  CHECK(real["problems"].size() == 1);
  CHECK_FALSE(real.contains("id"));
}

TEST_CASE("train: a label error names the correct route") {
  RunningServer server;
  CHECK(server.post("/v1/train/spam", "label,text\nspam,buy\nham,hello\n", "")
            .is_problem(400, "label_conflict", "/v1/train "));
  CHECK(server.post("/v1/train?progress", make_sample_mbox(Label::ham, 2), "")
            .is_problem(400, "missing_label", "/v1/train/ham"));
  CHECK(get_message_counts(server) == make_counts(0, 0));
}

TEST_CASE("train: lists only the first 100 problems") {
  RunningServer server;
  std::string table = "label,text\nspam,buy\n";
  for (int row = 0; row < 150; ++row) table += ",hello\n";
  json report = server.post("/v1/train", table, "").parse_json();
  CHECK(report["skipped"] == 150);
  CHECK(report["problems"].size() == 100);
}

TEST_CASE("train: a truncated upload keeps its complete messages and can be resumed") {
  RunningServer server;
  const int complete_count = 3500;  // Enough to be spooled.
  const std::string mbox = make_sample_mbox(Label::spam, complete_count + 100);
  {
    HttpClient client = server.connect();
    client.send(format_request_head("POST", "/v1/train/spam", mbox.size()));
    client.send(mbox.substr(0, make_sample_mbox(Label::spam, complete_count + 1).size() - 20));
    client.shutdown_send();
    const Response response = client.read_response();
    CHECK(response.is_problem(400, "truncated_input", std::to_string(complete_count)));
    CHECK(response.parse_json()["learned"] == complete_count);
  }
  std::vector<json> lines =
      server.post("/v1/train/spam?progress=true", mbox, "").parse_json_lines();
  REQUIRE(lines.size() >= 2);
  CHECK(lines.front().contains("progress"));
  CHECK(lines.back()["learned"] == 100);
  CHECK(lines.back()["duplicates"] == complete_count);
}

TEST_CASE("train: rejects a truncated message") {
  RunningServer server;
  for (const std::string_view type : {mail_content_type, std::string_view()}) {
    HttpClient client = server.connect();
    client.send(format_request_head("POST", "/v1/train/spam", 9999, type) +
                make_sample_mail(Label::spam, 1));
    client.shutdown_send();
    CHECK(client.read_response().status == 400);
  }
  CHECK(get_message_counts(server) == make_counts(0, 0));
}

TEST_CASE("train: acknowledged samples survive SIGKILL") {
  RunningServer server;
  server.train();
  const std::uint16_t port = server.get_port();
  std::atomic<int> acknowledged = 0;
  std::vector<std::jthread> clients;
  clients.reserve(4);
  for (int first = 100; first < 500; first += 100) {
    clients.emplace_back([&, first] {
      HttpClient client(port);
      for (int number = first; number < first + 10; ++number) {
        if (client.post("/v1/train/spam", make_sample_mail(Label::spam, number)).status == 200) {
          ++acknowledged;
        }
      }
    });
  }
  clients.clear();
  server.kill_and_restart();
  CHECK(acknowledged == 40);
  CHECK(get_message_counts(server) == make_counts(70, 30));
}

TEST_CASE("train: fails on a full disk and recovers while classification continues") {
  RunningServer server;
  server.train();
  const auto set_file_size_limit = [&](rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    REQUIRE(prlimit(server.get_process().get_pid(), RLIMIT_FSIZE, &limit, nullptr) == 0);
  };
  const std::string mail = make_sample_mail(Label::spam, 1000);
  set_file_size_limit(4096);
  const Response rejected = server.post("/v1/train/spam", mail);
  CHECK((rejected.status == 503 || rejected.status == 507));
  CHECK(rejected.get_field("Retry-After") != "");
  CHECK(server.post("/v1/train/spam", std::string(2'000'000, 'a'), "")
            .is_problem(507, "spool_full", "TMPDIR"));
  CHECK(server.post("/v1/classify", mail).parse_json()["verdict"] == "spam");
  CHECK(server.get("/healthz").status == 200);
  CHECK(server.get("/healthz").parse_json()["status"] == "degraded");
  CHECK(server.get("/healthz?strict").status == 503);
  CHECK(get_message_counts(server) == make_counts(30, 30));

  set_file_size_limit(RLIM_INFINITY);
  CHECK(server.post("/v1/train/spam", mail).parse_json()["learned"] == 1);
  CHECK(server.get("/healthz?strict").parse_json()["status"] == "ok");
}

TEST_CASE("backup: restores the same verdicts and leaves no temporary file") {
  const TemporaryDirectory temporary;
  RunningServer server({}, {"TMPDIR=" + temporary.get_path().string()});
  server.train();
  const std::string backup = server.get("/v1/backup").body;
  CHECK(std::filesystem::is_empty(temporary.get_path()));

  RunningServer restored;
  restored.get_process().send_signal(SIGTERM);
  REQUIRE(restored.get_process().wait() == 0);
  write_file(restored.get_database_path(), backup);
  restored.kill_and_restart();
  const std::string mail = make_sample_mail(Label::spam, 1000);
  CHECK(restored.post("/v1/classify", mail).body == server.post("/v1/classify", mail).body);
}

TEST_CASE("evaluation: finds a mislabelled message") {
  RunningServer server;
  server.train();
  json mislabelled = server.post("/v1/train/ham", make_sample_mail(Label::spam, 1000)).parse_json();
  json report = server.get("/v1/evaluation?mislabelled=3&ham_lost=0.1").parse_json();
  CHECK(report["messages"] == make_counts(30, 31));
  CHECK(report["ham_lost"]["total"] == 31);
  CHECK(report["cutoff_for_ham_lost"]["ham_lost"] <= 0.1);
  REQUIRE(report["likely_mislabelled"].size() == 3);
  CHECK(report["likely_mislabelled"][0]["id"] == mislabelled["id"]);
  CHECK(report["likely_mislabelled"][0]["label"] == "ham");
  CHECK(server.get("/v1/evaluation?ham_lost=2").is_problem(400, "`ham_lost`"));
}

}  // namespace
}  // namespace hamlet::test
