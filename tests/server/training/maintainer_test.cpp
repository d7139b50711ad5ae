#include <cstdint>  // SQLiteCpp/Column.h needs it, and does not include it.
#include <filesystem>

#include <SQLiteCpp/Database.h>
#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include "classifier/text/format.hpp"
#include "tests/support/running_server.hpp"
#include "tests/support/sample_mail.hpp"

namespace hamlet::test {
namespace {

TEST_CASE("Maintainer: a failed step is logged and the training stands") {
  RunningServer server;
  server.train();
  SQLite::Database database(server.get_database_path(), SQLite::OPEN_READWRITE, 5000);
  std::string event;
  SUBCASE("calibration") {
    database.exec("DELETE FROM token_sets WHERE id = (SELECT min(id) FROM token_sets)");
    event = "calibration_failed";
  }
  SUBCASE("checkpoint") {
    database.exec("CREATE TRIGGER fail BEFORE INSERT ON pages BEGIN SELECT RAISE(FAIL, 'x'); END");
    event = "checkpoint_failed";
  }
  CHECK(server.post("/v1/train/ham", make_sample_mbox(Label::ham, 20, 500), "")
            .parse_json()["learned"] == 20);
  CHECK(server.read_log().contains(format_text("level=error event={} model=shared cause=", event)));
}

TEST_CASE("Trainer: a deleted database shows in training and health and the log") {
  RunningServer server;
  server.train();
  std::filesystem::remove(server.get_database_path());
  const std::string spam = make_sample_mail(Label::spam, 50);
  CHECK(server.post("/v1/train/spam", spam).is_problem(503, "deleted"));
  CHECK(server.get("/healthz").parse_json()["status"] == "degraded");
  CHECK(server.read_log().contains("event=storage_failed"));
  CHECK(server.post("/v1/classify", spam).parse_json()["verdict"] == "spam");
}

}  // namespace
}  // namespace hamlet::test
