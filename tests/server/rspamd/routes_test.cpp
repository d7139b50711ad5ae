#include <string>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include "tests/support/running_server.hpp"
#include "tests/support/sample_mail.hpp"

namespace hamlet::test {
namespace {

using Json = nlohmann::json;

Response post_rspamd(RunningServer& server, std::string_view path, std::string_view fields = "",
                     const std::string& mail = make_sample_mail(Label::spam, 1000)) {
  return HttpClient(server.get_port("rspamd")).post(path, mail, fields);
}

TEST_CASE("rspamd: checkv2 returns a verdict and never the reject action") {
  RunningServer server({"--rspamd", "127.0.0.1:0"});
  CHECK(HttpClient(server.get_port("rspamd")).get("/ping").body == "pong\r\n");
  CHECK(post_rspamd(server, "/checkv2").parse_json()["action"] == "no action");
  server.train();

  const std::string spam = "x-spam-FLAG: NO\nX-Spam: no\n" + make_sample_mail(Label::spam, 1000);
  const std::string id = server.post("/v1/classify", spam).parse_json()["id"];
  Json reply = post_rspamd(server, "/checkv2", "Content-Type: text/plain\r\n", spam).parse_json();
  CHECK(reply["action"] == "add header");
  CHECK(reply["score"] >= reply["required_score"]);
  CHECK(reply["symbols"]["HAMLET_SPAM"]["options"][0] == "id=" + id);
  CHECK(reply["message-id"] == "offers.1000@example.org");
  CHECK(reply["milter"] == Json::parse(R"({"add_headers": {"X-Spam-Flag": "YES"},
                                           "remove_headers": {"x-spam-FLAG": 0, "X-Spam": 0}})"));
  CHECK(post_rspamd(server, "/checkv2", "Content-Encoding: zstd\r\n", "\x28\xB5\x2F\xFD!").status ==
        400);
  CHECK(post_rspamd(server, "/checkv2", "Content-Encoding: gzip\r\n").status == 415);
  reply = post_rspamd(server, "/checkv2", "", make_sample_mail(Label::ham, 1000)).parse_json();
  CHECK(reply["action"] == "no action");
  CHECK(reply["symbols"].contains("HAMLET_HAM"));
}

TEST_CASE("rspamd: applies sender rules and logs trainings") {
  RunningServer server({"--rspamd", "127.0.0.1:0"});
  server.connect().request("PUT", "/v1/senders/@example.org", R"({"verdict": "spam"})");
  CHECK(post_rspamd(server, "/checkv2").parse_json()["action"] == "add header");
  post_rspamd(server, "/learnspam?user=ann");
  CHECK(server.get("/v1/trainings?user=ann").parse_json()["trainings"][0]["door"] == "rspamd");
}

TEST_CASE("rspamd: training requires the full token and classification requires none") {
  RunningServer server({"--rspamd", "127.0.0.1:0"},
                       {"HAMLET_TOKEN=full", "HAMLET_CLASSIFY_TOKEN=some"});
  CHECK(post_rspamd(server, "/checkv2").status == 200);
  CHECK(post_rspamd(server, "/checkv2", "Password: some\r\n").status == 200);
  CHECK(post_rspamd(server, "/learnspam").status == 401);
  CHECK(post_rspamd(server, "/learnspam", "Password: wrong\r\n").status == 401);
  CHECK(post_rspamd(server, "/learnspam", "Password: some\r\n").status == 403);
  CHECK(post_rspamd(server, "/learnspam", "Password: full\r\n").parse_json()["success"] == true);
  CHECK(post_rspamd(server, "/learnspam", "Password: full\r\n").status == 208);
  CHECK(post_rspamd(server, "/learnham", "Password: full\r\n").status == 200);
  const Response model =
      server.connect().request("GET", "/v1/model", "", "Authorization: Bearer full\r\n");
  CHECK(model.parse_json()["messages"] == Json::parse(R"({"ham": 1, "spam": 0})"));

  INFO("Password does not authorize API requests, and a browser needs a token");
  CHECK(server.post("/v1/classify", "a", "Password: full\r\n").status == 401);
  CHECK(post_rspamd(server, "/v1/classify").status == 404);
  CHECK(post_rspamd(server, "/checkv2", "Origin: http://example.org\r\n").status == 401);
}

TEST_CASE("rspamd: without a token it rejects cross-origin requests and a public address") {
  RunningServer server({"--rspamd", "127.0.0.1:0"});
  for (const char* path : {"/checkv2", "/learnspam"}) {
    CHECK(post_rspamd(server, path, "Origin: http://example.org\r\n").status == 403);
    CHECK(post_rspamd(server, path).status == 200);
  }
  Process public_server(
      {get_hamlet_path(), "serve", "--db", "/dev/null/db", "--rspamd", "0.0.0.0:0"});
  CHECK(public_server.wait() != 0);
  CHECK(public_server.read_stderr().contains("Set HAMLET_TOKEN"));
}

}  // namespace
}  // namespace hamlet::test
