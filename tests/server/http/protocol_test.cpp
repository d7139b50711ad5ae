#include <csignal>
#include <cstdint>  // SQLiteCpp/Column.h needs it, and does not include it.
#include <deque>
#include <random>
#include <string>
#include <vector>

#include <SQLiteCpp/Database.h>
#include <doctest/doctest.h>

#include "classifier/text/format.hpp"
#include "server/http/wire.hpp"
#include "tests/support/running_server.hpp"
#include "tests/support/sample_mail.hpp"

namespace hamlet::test {
namespace {

std::string make_mail() { return make_sample_mail(Label::spam, 1000); }

std::string run_curl(std::vector<std::string> arguments, std::string_view input = "") {
  arguments.insert(arguments.begin(),
                   {"curl", "-q", "--silent", "--show-error", "--fail-with-body"});
  Process process(arguments, {}, input);
  const int status = process.wait();
  CHECK_MESSAGE(status == 0, process.read_stderr(), process.read_stdout());
  return process.read_stdout();
}

/// Sends a request head, and waits for 100 Continue.
void send_head(HttpClient& client, std::string_view target, std::size_t bytes) {
  client.send(format_request_head("POST", target, bytes, "Expect: 100-continue\r\n"));
  REQUIRE(client.read_head().status == 100);
}

TEST_CASE("http: accepts common curl invocations") {
  RunningServer server;
  server.train();
  const std::string url = server.get_url("/v1/classify");
  const std::string file = server.get_directory() / "mail.eml";
  write_file(file, make_mail());
  const std::string expected = server.post("/v1/classify", make_mail()).body;
  CHECK(run_curl({"--data-binary", "@" + file, url}) == expected);
  CHECK(run_curl({"-F", "file=@" + file, url}) == expected);
  CHECK(run_curl({"-F", "file=@" + file, server.get_url("/v1/filter")}) ==
        server.post("/v1/filter", make_mail()).body);
  CHECK(run_curl({"-X", "POST", "-T", "-", url}, make_mail()) == expected);
  CHECK(run_curl({"--http1.0", "--data-binary", "@" + file, url}) == expected);
  CHECK(run_curl({"--data-binary", "@" + file, url, url}) == expected + expected);
  CHECK(run_curl({"--json", R"({"text": "cheap pills"})", url}).contains(R"("ready":true)"));
  CHECK(run_curl({"-d", "cheap pills", url}).contains(R"("ready":true)"));
  CHECK(run_curl({"-I", server.get_url("/v1/model")}).contains("200 OK"));
}

TEST_CASE("http: parses requests at any packet boundary") {
  RunningServer server;
  const std::string expected = server.post("/v1/classify", make_mail()).body;
  const std::string requests =
      format_request_head("POST", "/v1/classify", make_mail().size(), mail_content_type) +
      make_mail() + "\r\n" +
      format_text(
          "POST http://localhost/v1/classify HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
          "a;x=y\r\n{}\r\n{:x}\r\n{}\r\n0\r\nA: trailer\r\n\r\n",
          make_mail().substr(0, 10), make_mail().size() - 10, make_mail().substr(10));
  HttpClient client = server.connect();
  HttpClient other = server.connect();
  std::minstd_rand random(7);
  for (const std::size_t max_packet_bytes : {1, 3, 9, 40, 40, 200, 10'000}) {
    for (std::string_view rest = requests; !rest.empty();) {
      const std::string_view packet = rest.substr(0, 1 + random() % max_packet_bytes);
      client.send(packet);
      rest.remove_prefix(packet.size());
      other.get("/healthz");  // Gives the server time to read that packet alone.
    }
    CHECK(client.read_response().body == expected);
    CHECK(client.read_response().body == expected);
  }
}

TEST_CASE("http: keeps the connection alive after HEAD and errors") {
  RunningServer server;
  HttpClient client = server.connect();
  const std::string length = client.request("HEAD", "/v1/model").get_field("Content-Length");
  CHECK(client.request("HEAD", "/nothing").status == 404);
  client.send(format_request_head("POST", "/nothing", 5) + "hello");
  CHECK(client.read_response().status == 404);
  CHECK(std::to_string(client.get("/v1/model").body.size()) == length);
}

TEST_CASE("RequestParser: parses an empty chunked body from single bytes") {
  http::RequestParser parser;
  std::string received;
  for (const char byte :
       std::string_view("PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n")) {
    REQUIRE_FALSE(parser.is_done());
    received += byte;
    received.erase(0, parser.parse(received).consumed);
  }
  CHECK(parser.is_done());
}

TEST_CASE("http: version 1.0 gets no chunked encoding and keep-alive only on request") {
  RunningServer server;
  const std::string mbox = make_sample_mbox(Label::ham, 500);
  HttpClient client = server.connect();
  client.send("GET /healthz HTTP/1.0\r\nConnection: keep-alive\r\n\r\n");
  CHECK(client.read_response().get_field("Connection") == "keep-alive");
  client.send(format_text("POST /v1/classify/batch HTTP/1.0\r\nContent-Length: {}\r\n\r\n{}",
                          mbox.size(), mbox));
  const Response response = client.read_response();
  CHECK(response.get_field("Transfer-Encoding") == "");
  CHECK(response.body == server.post("/v1/classify/batch", mbox, "").body);
}

TEST_CASE("http: rejects an oversized Content-Length before reading the body") {
  RunningServer server;
  HttpClient client = server.connect();
  client.send(format_request_head("POST", "/v1/classify", 1U << 30U, "Expect: 100-continue\r\n"));
  CHECK(client.read_response().is_problem(413, "too_large", "64 MiB"));
  CHECK(client.read_to_end() == "");
}

TEST_CASE("http: rejects malformed and oversized heads") {
  RunningServer server;
  const auto send_raw = [&](const std::string& bytes) {
    HttpClient client = server.connect();
    client.send(bytes);
    Response response = client.read_response();
    CHECK(response.get_field("Connection") == "close");
    return response;
  };
  const std::string post = "POST /v1/classify HTTP/1.1\r\n";
  std::string fields;
  while (fields.size() < 40'000) fields += "A: b\r\n";
  CHECK(send_raw(post + fields + "\r\n").is_problem(431, "headers_too_large", "32 KiB"));
  CHECK(
      send_raw("GET /" + std::string(100'000, 'a')).is_problem(431, "headers_too_large", "32 KiB"));
  CHECK(send_raw("\x16\x03\x01 hello").is_problem(400, "protocol_error", "not valid HTTP"));
  CHECK(send_raw(post + "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab").status == 400);
  CHECK(send_raw(post + "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n").status == 400);
  CHECK(send_raw(post + "Transfer-Encoding: chunked\r\n\r\nxyz\r\n").status == 400);
  CHECK(send_raw(post + "Transfer-Encoding: gzip\r\n\r\n")
            .is_problem(501, "unsupported_transfer_encoding", "chunked"));
  const Response encoded = send_raw(post + "Content-Encoding: gzip\r\n\r\n");
  CHECK(encoded.is_problem(415, "unsupported_content_encoding", "Content-Encoding"));
  CHECK(encoded.get_field("Accept-Encoding") == "identity");
}

TEST_CASE("http: replies 408 to stalled clients and closes idle connections") {
  RunningServer server({"--stall-timeout", "1", "--idle-timeout", "1"});
  HttpClient idle = server.connect();
  HttpClient in_head = server.connect();
  HttpClient in_body = server.connect();
  HttpClient in_corpus = server.connect();
  in_corpus.send(format_request_head("POST", "/v1/train/ham", 9999) +
                 make_sample_mbox(Label::ham, 3));
  in_head.send("GET /healthz HT");
  in_body.send(format_request_head("POST", "/v1/classify", 100) + "Subject:");
  CHECK(in_head.read_response().is_problem(408, "request_timeout", "timed out"));
  CHECK(in_body.read_response().is_problem(408, "request_timeout", "timed out"));
  CHECK(
      in_corpus.read_response().is_problem(408, "request_timeout", "learned before that point: 2"));
  CHECK(idle.read_to_end() == "");
}

TEST_CASE("http: replies 503 above the connection limit") {
  RunningServer server({"--max-connections", "3"});
  std::deque<HttpClient> clients;
  for (int i = 0; i < 3; ++i) {
    CHECK(clients.emplace_back(server.get_port()).get("/healthz").status == 200);
  }
  const Response rejected = server.get("/healthz");
  CHECK(rejected.is_problem(503, "busy", "connections"));
  CHECK(rejected.get_field("Retry-After") == "1");
  clients.pop_back();
  wait_until([&] { return server.get("/healthz").status == 200; });
}

TEST_CASE("http: large messages share a memory quota that exempts small ones") {
  RunningServer server({"--max-buffered-bytes", "3000000"});
  const std::string large = make_mail() + std::string(2'000'000, '\n');
  HttpClient first = server.connect();
  send_head(first, "/v1/classify", large.size());
  CHECK(server.post("/v1/classify", large).is_problem(503, "busy", "memory"));
  CHECK(server.post("/v1/classify", make_mail()).status == 200);
  first.send(large);
  CHECK(first.read_response().status == 200);
  CHECK(first.post("/v1/classify", large).status == 200);
}

TEST_CASE("http: a locked database fills the write queue but does not block classification") {
  RunningServer server({"--write-queue", "1"});
  HttpClient first = server.connect();
  HttpClient second = server.connect();
  {
    SQLite::Database database(server.get_database_path(), SQLite::OPEN_READWRITE, 60'000);
    database.exec("BEGIN IMMEDIATE");
    for (const HttpClient* client : {&first, &second}) {
      client->send(format_request_head("POST", "/v1/train/spam", make_mail().size()) + make_mail());
    }
    wait_until([&] { return server.get("/metrics").body.contains(R"({status="503"} 1)"); });
    CHECK(server.post("/v1/classify", make_mail()).status == 200);
  }
  Response accepted = first.read_response();
  Response rejected = second.read_response();
  if (accepted.status != 200) std::swap(accepted, rejected);
  CHECK(accepted.status == 200);
  CHECK(rejected.is_problem(503, "busy", "Too many changes"));
}

TEST_CASE("http: replies 413 to an oversized chunked upload") {
  RunningServer server({"--max-upload-bytes", "1000"});
  HttpClient client = server.connect();
  client.send("POST /v1/train/spam HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1000\r\n" +
              std::string(4096, 'a'));
  CHECK(client.read_response().is_problem(413, "too_large", "1000 bytes"));
}

TEST_CASE("serve: SIGTERM closes idle connections and completes in-flight requests") {
  RunningServer server;
  {
    HttpClient idle = server.connect();
    CHECK(idle.get("/healthz").status == 200);
    HttpClient busy = server.connect();
    send_head(busy, "/v1/train/spam", make_mail().size());
    server.get_process().send_signal(SIGTERM);
    CHECK(idle.read_to_end() == "");
    busy.send(make_mail());
    CHECK(busy.read_response().body.contains(R"("learned":1)"));
  }
  CHECK(server.get_process().wait() == 0);
  server.kill_and_restart();
  CHECK(server.get("/v1/model").body.contains(R"("spam":1,)"));
}

TEST_CASE("metrics: count verdicts and trainings and errors while the log has no mail text") {
  RunningServer server;
  server.train();
  HttpClient client = server.connect();
  client.post("/v1/classify", make_mail());
  client.get("/nothing");
  const std::string metrics = client.get("/metrics").body;
  for (const char* line :
       {R"(verdicts_total{verdict="spam"} 1)", R"(training_total{outcome="learned"} 60)",
        R"(http_errors_total{status="404"} 1)", R"(model_messages{label="ham"} 30)",
        R"(request_duration_seconds_count{route="/v1/classify"} 1)", "store_up 1"}) {
    CHECK_MESSAGE(metrics.contains(format_text("\nhamlet_{}\n", line)), line);
  }
  CHECK_FALSE(server.read_log().contains("example.org"));
}

}  // namespace
}  // namespace hamlet::test
