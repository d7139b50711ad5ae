#include <cmath>
#include <string>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include "classifier/limits.hpp"
#include "classifier/text/format.hpp"
#include "tests/support/running_server.hpp"
#include "tests/support/sample_mail.hpp"

namespace hamlet::test {
namespace {

using nlohmann::json;

std::string make_spam() { return make_sample_mail(Label::spam, 1000); }
std::string make_ham() { return make_sample_mail(Label::ham, 1000); }

double sum_explanation(const json& explanation) {
  double total = explanation["prior"].get<double>() + explanation["baseline"].get<double>() +
                 explanation["other"].get<double>();
  for (const json& token : explanation["tokens"]) total += token["weight"].get<double>();
  return total;
}

TEST_CASE("classify: a model with too few samples is unsure and reports how many it needs") {
  RunningServer server;
  CHECK(server.post("/v1/classify", make_spam()).parse_json()["log_odds"] == 0);
  server.train(4);
  json reply = server.post("/v1/classify", make_spam()).parse_json();
  CHECK(reply["verdict"] == "unsure");
  CHECK(reply["ready"] == false);
  CHECK(reply["needs"] == json{{"spam", 6}, {"ham", 6}});
  CHECK(reply["log_odds"] > 0);
  CHECK(server.get("/v1/model").parse_json()["needs"] == reply["needs"]);
  CHECK(server.get("/v1/evaluation").is_problem(409, "model_not_ready", "6 more ham"));
}

TEST_CASE("classify: the verdict depends on the evidence and the prior") {
  RunningServer server;
  server.train();
  json spam = server.post("/v1/classify", make_spam()).parse_json();
  CHECK(spam["verdict"] == "spam");
  CHECK(spam["ready"] == true);
  CHECK(spam["model"] == "shared");
  CHECK(server.post("/v1/classify", make_ham()).parse_json()["verdict"] == "ham");

  json low_prior = server.post("/v1/classify?prior=0.1", make_spam()).parse_json();
  CHECK(low_prior["prior"] == 0.1);
  CHECK(low_prior["log_odds"].get<double>() ==
        doctest::Approx(spam["log_odds"].get<double>() - std::log(9)));
  CHECK(server.post("/v1/classify?scoring=textbook", make_spam()).parse_json()["log_odds"] !=
        spam["log_odds"]);
}

TEST_CASE("classify: the explanation sums to the log-odds and is sorted by weight") {
  RunningServer server;
  server.train();
  const std::string mail = make_spam() + "zeppelin \xFF\xFE\n";
  for (const std::string_view query : {"explain=0", "explain=5&prior=0.2", "explain=9999",
                                       "explain=all", "explain=3&scoring=textbook"}) {
    CAPTURE(query);
    const Response response = server.post(format_text("/v1/classify?{}", query), mail);
    json reply = response.parse_json();
    CHECK(sum_explanation(reply["explanation"]) ==
          doctest::Approx(reply["log_odds"]).epsilon(1e-9));
    double by_kind = reply["explanation"]["prior"];
    for (const json& weight : reply["explanation"]["kinds"]) by_kind += weight.get<double>();
    CHECK(by_kind + reply["explanation"]["baseline"].get<double>() ==
          doctest::Approx(reply["log_odds"]).epsilon(1e-9));
    CHECK(std::ranges::is_sorted(
        reply["explanation"]["tokens"].get<std::vector<json>>(), std::greater{},
        [](const json& term) { return std::abs(term["weight"].get<double>()); }));
    CHECK((response.body.contains("zeppelin")) == (query == "explain=all"));
  }
  CHECK(server.post("/v1/classify?explain=5", mail).parse_json()["explanation"]["tokens"].size() ==
        5);
}

TEST_CASE("classify: an invalid request gets a problem document with the cause") {
  RunningServer server;
  HttpClient client = server.connect();
  const auto classify = [&](std::string_view query) {
    return server.post(format_text("/v1/classify?{}", query), make_spam());
  };
  for (const char* prior : {"0", "1", "-0.5", "nan", "inf", "half", "", "0,5"}) {
    CHECK(classify(format_text("prior={}", prior)).is_problem(400, "invalid_argument", "`prior`"));
  }
  CHECK(classify("priors=0.1").is_problem(400, "unknown_parameter", "prior, scoring"));
  CHECK(classify("prior=0.1&prior=0.2").is_problem(400, "invalid_argument", "only once"));
  CHECK(classify("scoring=best").is_problem(400, "textbook"));
  CHECK(classify("explain=-1").is_problem(400, "`explain`"));
  CHECK(classify("%FF%0D%0A=1").is_problem(400, "no parameter"));
  CHECK(classify("model=100%").is_problem(400, "%25"));
  CHECK(client.post("/v1/classify", "").is_problem(400, "invalid_input", "empty"));
  CHECK(client.post("/v1/filter", "").is_problem(400, "invalid_input", "empty"));
  CHECK(client.post("/v1/classify", "{\"text\": ", json_content_type).is_problem(400, "JSON"));
  CHECK(client.post("/v1/classify", make_sample_mbox(Label::ham, 2), "")
            .is_problem(400, "multiple_messages", "/v1/classify/batch"));
  CHECK(server.post("/v1/train/junk", make_spam())
            .is_problem(404, "unknown_route", "/v1/train/ham, /v1/train/spam"));
  const Response wrong_method = client.get("/v1/classify");
  CHECK(wrong_method.is_problem(405, "method_not_allowed", "POST"));
  CHECK(wrong_method.get_field("Allow") == "POST");
  CHECK(server.post("/v1/model", "").get_field("Allow") == "GET, HEAD");
}

TEST_CASE("classify: the reply lists the parser limits that were reached") {
  RunningServer server;
  std::string mail = "Content-Type: multipart/mixed; boundary=b\n\n";
  for (std::size_t part = 0; part <= max_parts; ++part) mail += "--b\n\nhello\n";
  CHECK(server.post("/v1/classify", mail).parse_json()["limits"] == json::array({"parts"}));
}

TEST_CASE("classify batch: returns each message's verdict in input order") {
  RunningServer server;
  server.train();
  const int count = 1200;
  const Response response =
      server.post("/v1/classify/batch",
                  make_sample_mbox(Label::spam, count) + make_sample_mbox(Label::ham, 1), "");
  CHECK(response.get_field("Transfer-Encoding") == "chunked");
  std::vector<json> lines = response.parse_json_lines();
  REQUIRE(lines.size() == count + 1);
  CHECK(lines.back()["verdict"] == "ham");
  for (int number = 0; number < count; number += 97) {
    CHECK(lines[number].erase("place") == 1);
    CHECK(lines[number] ==
          server.post("/v1/classify", make_sample_mail(Label::spam, number)).parse_json());
  }
}

TEST_CASE("filter: adds the verdict fields and logs the verdict if enabled") {
  RunningServer server({"--verdict-log"});
  server.train();
  const std::string id = server.post("/v1/classify", make_spam()).parse_json()["id"];
  const Response response = server.post("/v1/filter", "X-Spam-Flag: NO\n" + make_spam(), "");
  CHECK(response.get_field("Content-Type") == "message/rfc822");
  CHECK(response.body.starts_with("X-Spam-Flag: YES\n"));
  CHECK(response.body.ends_with("id=" + id + " model=shared\n" + make_spam()));
  CHECK(server.post("/v1/classify", response.body).parse_json()["id"] == id);
  CHECK(server.read_log().contains("event=verdict id=" + id));
  CHECK(server.read_log().contains("offers.1000@example.org"));

  const std::string mbox = make_sample_mbox(Label::ham, 2);
  CHECK(server.post("/v1/filter", mbox, "").body.ends_with(mbox.substr(mbox.find('\n'))));
}

TEST_CASE("classify: an oversized message gets 413 but passes through the filter") {
  RunningServer server;
  const std::string mail = make_ham() + std::string(max_message_bytes, 'a');
  CHECK(server.post("/v1/classify", mail).is_problem(413, "64 MiB"));
  CHECK(server.post("/v1/train/ham", mail).is_problem(413, "64 MiB"));
  const Response response = server.post("/v1/filter", mail);
  CHECK(response.body.ends_with("verdict=unscored reason=too_large\n" + mail));
}

TEST_CASE("personal model: affects only its owner's verdicts") {
  RunningServer server;
  server.train();
  const auto classify = [&](std::string_view model) {
    return server.post(format_text("/v1/classify?model={}", model), make_spam() + "gazette\n")
        .parse_json();
  };
  json shared = classify("shared");
  CHECK(classify("ann+lists@example.org") == shared);
  CHECK(server.get("/v1/models").parse_json()["models"].size() == 1);
  CHECK(
      server.get("/v1/model?model=ann+lists@example.org").is_problem(404, "not_found", "no model"));

  CHECK(server.post("/v1/train/ham?model=Ann%2BLists@Example.ORG", make_spam())
            .parse_json()["learned"] == 1);
  json personal = classify("ANN+lists@example.org");
  CHECK(personal["model"] == "ann+lists@example.org");
  CHECK(personal["ready"] == true);
  CHECK(personal["log_odds"] < shared["log_odds"]);
  CHECK(classify("bob@example.org") == shared);
  CHECK(server.get("/v1/models").parse_json()["models"].size() == 2);

  HttpClient client = server.connect();
  CHECK(client.request("DELETE", "/v1/models/Ann+lists%40example.org").status == 200);
  CHECK(classify("ann+lists@example.org") == shared);
  CHECK(client.request("DELETE", "/v1/models/ann").is_problem(404, "not_found", "no model"));
  CHECK(client.request("DELETE", "/v1/models/shared").is_problem(400, "cannot be deleted"));
  for (const std::string& name :
       {std::string(), std::string("a%0D%0AX:1"), std::string("%FF"), std::string(255, 'a')}) {
    CHECK(server.post("/v1/classify?model=" + name, make_ham()).is_problem(400, "`model`"));
  }
}

TEST_CASE("personal model: is used alone until the shared model is ready") {
  RunningServer server;
  server.train(30, "%C3%89va");
  json reply = server.post("/v1/classify?model=éVA", make_spam()).parse_json();
  CHECK(reply["model"] == "éva");
  CHECK(reply["verdict"] == "spam");
  CHECK(server.post("/v1/classify", make_spam()).parse_json()["ready"] == false);
  server.train();
  CHECK(server.get("/v1/evaluation?model=éva").parse_json()["roca_error"] == 0);
}

}  // namespace
}  // namespace hamlet::test
