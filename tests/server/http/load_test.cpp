#include <cstdint>  // SQLiteCpp/Column.h needs it, and does not include it.
#include <deque>
#include <string>

#include <SQLiteCpp/Database.h>
#include <doctest/doctest.h>

#include "classifier/text/format.hpp"
#include "server/net/buffer.hpp"
#include "tests/support/running_server.hpp"
#include "tests/support/sample_mail.hpp"

namespace hamlet::test {
namespace {

/// The reply is several times what the kernel buffers for a client that does not read.
constexpr int rows_in_long_batch = 70;
constexpr int small_packet_bytes = 536;
constexpr std::string_view long_batch_target = "/v1/classify/batch?explain=all";

std::string make_long_batch() {
  std::string text;
  for (int word = 0; word < 300; ++word) text += format_text("w{:x}z ", word * 4099);
  std::string rows = "label,text\n";
  for (int row = 0; row < rows_in_long_batch; ++row) rows += format_text("ham,{}\n", text);
  return rows;
}

std::string compress_with(const std::string& program, std::string_view bytes) {
  Process process({program}, {}, bytes);
  REQUIRE(process.wait() == 0);
  return process.read_stdout();
}

TEST_CASE("load: slow batch readers block no other client and receive every verdict") {
  RunningServer server({"--stall-timeout", "1h"});
  const std::string batch = make_long_batch();
  std::deque<HttpClient> slow_clients;
  for (int i = 0; i < 5; ++i) {
    slow_clients.emplace_back(server.get_port(), small_packet_bytes)
        .send(format_request_head("POST", long_batch_target, batch.size()) + batch);
  }
  const auto get_verdict_count = [&] {
    constexpr std::string_view series = R"(hamlet_verdicts_total{verdict="unsure"})";
    const std::string metrics = server.get("/metrics").body;
    return std::stoi(metrics.substr(metrics.find(series) + series.size()));
  };
  // One wait per verdict, because under a sanitizer the total exceeds the timeout of wait_until().
  for (int expected_count = 1; expected_count <= 5 * rows_in_long_batch; ++expected_count) {
    wait_until([&] { return get_verdict_count() >= expected_count; });
  }
  CHECK(get_verdict_count() == 5 * rows_in_long_batch);
  CHECK(server.get("/v1/backup").status == 200);
  const std::string expected = server.post(long_batch_target, batch, "").body;
  CHECK(expected.size() > net::Buffer::Sizes{}.max_memory_bytes);
  CHECK((slow_clients.front().read_response().body == expected));
  CHECK(slow_clients.front().get("/healthz").status == 200);
}

TEST_CASE("load: a compressed corpus bypasses the write queue as a body or a form") {
  RunningServer server({"--write-queue", "1"});
  const std::string mbox = make_sample_mbox(Label::ham, 3);
  std::deque<HttpClient> writers;
  SQLite::Database database(server.get_database_path(), SQLite::OPEN_READWRITE, 60'000);
  database.exec("BEGIN IMMEDIATE");
  for (int i = 0; i < 2; ++i) {
    writers.emplace_back(server.get_port())
        .send(format_request_head("POST", "/v1/train/ham", mbox.size()) + mbox);
  }
  wait_until([&] { return server.get("/metrics").body.contains(R"("503"} 1)"); });

  // A corpus that reaches a worker fails with missing_label, without using the database.
  for (const std::string& file : {mbox, compress_with("gzip", mbox), compress_with("xz", mbox)}) {
    const std::string form = format_text(
        "--b\r\nContent-Disposition: form-data; name=a; filename=a\r\n\r\n{}\r\n--b--\r\n", file);
    for (const Response& response :
         {server.post("/v1/train", file, ""),
          server.post("/v1/train", form, "Content-Type: multipart/form-data; boundary=b\r\n")}) {
      CAPTURE(response.body);
      CHECK((file == mbox ? response.is_problem(503, "busy", "Too many changes")
                          : response.is_problem(400, "missing_label", "no labels")));
    }
  }
}

TEST_CASE("load: every client gets a reply near the descriptor limit") {
  RunningServer server({"--threads", "2"}, {}, {"prlimit", "--nofile=128"});
  std::deque<HttpClient> clients;
  for (int i = 0; i < 200; ++i) clients.emplace_back(server.get_port());
  int rejected_count = 0;
  for (HttpClient& client : clients) {
    const Response response = client.get("/healthz");
    rejected_count += response.status == 200 ? 0 : 1;
    CHECK((response.status == 200 || response.is_problem(503, "connections")));
  }
  CHECK(rejected_count > 100);
  CHECK(!server.read_log().contains("accept_failed"));
}

TEST_CASE("load: filter replies and spamd share the temporary file quota") {
  RunningServer server(
      {"--max-upload-bytes", "8M", "--max-buffered-bytes", "1M", "--spamd", "127.0.0.1:0"});
  const std::string mail = "Subject: a\n\n" + std::string(6'000'000, '\n');
  CHECK(server.post("/v1/filter", mail).body.ends_with(mail));

  wait_until([&] {
    // Without Content-length, the spamd handler buffers the message until the client closes.
    const Socket spamd_client(server.get_port("spamd"));
    spamd_client.send("CHECK SPAMC/1.5\r\n\r\n" + mail);
    return server.post("/v1/filter", mail).is_problem(503, "temporary files");
  });
}

}  // namespace
}  // namespace hamlet::test
