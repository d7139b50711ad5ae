#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include "classifier/text/format.hpp"
#include "tests/support/running_server.hpp"
#include "tests/support/sample_mail.hpp"

namespace hamlet::test {
namespace {

std::string make_mail_to(std::string_view domain, Label label, int number) {
  std::string mail = make_sample_mail(label, number);
  constexpr std::string_view recipient = "ann@example.org";
  return mail.replace(mail.find(recipient), recipient.size(), format_text("ann@{}", domain));
}

/// Uploads 20 messages, and returns the reply's warnings.
nlohmann::json upload_mail_to(RunningServer& server, std::string_view domain, Label label,
                              int first = 0) {
  std::string mbox;
  for (int number = first; number < first + 20; ++number) {
    append_text(mbox, "From a@example.org Mon Jan  1 00:00:00 2024\n{}\n",
                make_mail_to(domain, label, number));
  }
  return server.post(format_text("/v1/train/{}", get_name(label)), mbox, "")
      .parse_json()["warnings"];
}

TEST_CASE("warnings: ham and spam of different domains give no verdict until they share one") {
  RunningServer server;
  upload_mail_to(server, "example.com", Label::ham);
  const nlohmann::json warnings = upload_mail_to(server, "mx.abc.de", Label::spam);
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0]["kind"] == "different_places");
  CHECK(server.get("/v1/model").parse_json()["warnings"] == warnings);
  CHECK(server.get("/v1/evaluation").parse_json()["warnings"] == warnings);
  CHECK(server.get("/metrics").body.contains(R"(warning{kind="different_places"} 1)"));
  CHECK(server.read_log().contains("event=training_unsound kind=different_places"));
  const std::string spam = make_mail_to("mx.abc.de", Label::spam, 99);
  const nlohmann::json verdict = server.post("/v1/classify?prior=0.99", spam).parse_json();
  CHECK(verdict["verdict"] == "unsure");
  CHECK(verdict["reason"] == "domain_mismatch");

  CHECK(upload_mail_to(server, "store.abc.de", Label::ham, 20).empty());
  CHECK(server.post("/v1/classify", spam).parse_json()["verdict"] == "spam");
}

TEST_CASE("warnings: traffic to an unknown domain is unsure until the model has ham for it") {
  RunningServer server;
  upload_mail_to(server, "example.com", Label::ham);
  CHECK(upload_mail_to(server, "example.com", Label::spam).empty());
  const std::string spam = make_mail_to("example.net", Label::spam, 99);
  for (int i = 0; i < 9; ++i)
    CHECK(server.post("/v1/classify", spam).parse_json()["verdict"] == "spam");
  CHECK(server.post("/v1/classify", spam).parse_json()["reason"] == "domain_mismatch");
  CHECK(server.read_log().contains("event=training_unsound kind=different_places"));

  server.get("/v1/verdicts");  // Flushes the verdict log.
  server.kill_and_restart();
  CHECK(server.post("/v1/filter", spam).body.contains("X-Spam-Flag: NO"));
  CHECK(server.post("/v1/filter", spam).body.contains(" reason=domain_mismatch"));
  const std::string detail = server.get("/v1/model").parse_json()["warnings"].at(0)["detail"];
  CHECK(detail.contains("100% of your traffic, such as example.net"));

  CHECK(upload_mail_to(server, "example.net", Label::ham, 20).empty());
  CHECK_FALSE(server.post("/v1/classify", spam).parse_json().contains("reason"));
}

}  // namespace
}  // namespace hamlet::test
