#include <filesystem>
#include <string>

#include <doctest/doctest.h>
#include <sys/resource.h>

#include "classifier/text/format.hpp"
#include "tests/support/running_server.hpp"

namespace hamlet::test {
namespace {

int get_status(RunningServer& server, std::string_view method, std::string_view target,
               std::string_view fields) {
  return server.connect()
      .request(method, target, method == "POST" ? "Subject: hi\n\nhi\n" : "", fields)
      .status;
}

TEST_CASE("access: healthz omits the database path when a token is set") {
  RunningServer server({}, {"HAMLET_TOKEN=secret"});
  const rlimit file_size_limit{1, RLIM_INFINITY};
  const std::uint16_t port = server.get_port();
  REQUIRE(prlimit(server.get_process().get_pid(), RLIMIT_FSIZE, &file_size_limit, nullptr) == 0);
  CHECK(get_status(server, "POST", "/v1/train/spam", "Authorization: Bearer secret\r\n") >= 500);
  const std::string health = HttpClient(port).get("/healthz").body;
  CHECK(health.contains("degraded"));
  CHECK(!health.contains("hamlet.db"));
}

TEST_CASE("access: each token authorizes only its routes") {
  RunningServer server({}, {"HAMLET_TOKEN=full-secret", "HAMLET_CLASSIFY_TOKEN=classify-secret"});
  struct Case {
    std::string_view method, target;
    int classify_token_status;
  };
  for (const auto& [method, target, classify_token_status] : {Case{"POST", "/v1/classify", 200},
                                                              {"POST", "/v1/classify/batch", 200},
                                                              {"POST", "/v1/filter", 200},
                                                              {"GET", "/openapi.json", 200},
                                                              {"POST", "/v1/train/spam", 403},
                                                              {"POST", "/v1/forget", 403},
                                                              {"GET", "/v1/model", 403},
                                                              {"GET", "/v1/models", 403},
                                                              {"GET", "/v1/backup", 403},
                                                              {"GET", "/metrics", 403}}) {
    const std::string_view route = target;
    CAPTURE(route);
    CHECK(get_status(server, method, target, "") == 401);
    CHECK(get_status(server, method, target, "Authorization: Bearer classify-secret\r\n") ==
          classify_token_status);
    CHECK(get_status(server, method, target,
                     "Host: mx.example.org\r\nAuthorization: bearer full-secret\r\n") == 200);
  }
  for (const char* invalid :
       {"Bearer", "Bearer full", "Bearer full-secretfull-secret", "Basic full-secret"}) {
    CHECK(get_status(server, "GET", "/v1/model", format_text("Authorization: {}\r\n", invalid)) ==
          401);
  }
  CHECK(server.get("/v1/model").get_field("WWW-Authenticate") == "Bearer");
  CHECK(server.get("/v1/model").is_problem(401, "unauthorized", "Bearer TOKEN"));
  const auto get_model = [&](std::string_view token) {
    return server.connect().request("GET", "/v1/model", "",
                                    format_text("Authorization: Bearer {}\r\n", token));
  };
  CHECK(get_model("other").is_problem(401, "invalid_token", "HAMLET_TOKEN"));
  CHECK(get_model("other").get_field("WWW-Authenticate") == R"(Bearer error="invalid_token")");
  CHECK(get_model("classify-secret").is_problem(403, "forbidden", "only classify"));
  CHECK(server.get("/healthz").status == 200);
  CHECK(!server.read_log().contains("secret"));
}

TEST_CASE("access: an empty token does not match an unset full token") {
  RunningServer server({}, {"HAMLET_CLASSIFY_TOKEN=classify-secret"});
  CHECK(get_status(server, "POST", "/v1/train/spam", "Authorization: Bearer \r\n") == 401);
}

TEST_CASE("access: rejects cross-site requests when no token is set") {
  RunningServer server;
  for (const char* fields :
       {"Origin: http://example.org\r\n", "Origin: null\r\n", "Origin: http://localhost:8080\r\n",
        "Sec-Fetch-Site: cross-site\r\n", "Host: example.org\r\nOrigin: http://example.org\r\n",
        "Host: localhost.example.org\r\n", "Host: 127.0.0.1.example.org\r\n"}) {
    CAPTURE(std::string(fields));
    CHECK(get_status(server, "POST", "/v1/train/spam", fields) == 403);
    CHECK(get_status(server, "GET", "/v1/backup", fields) == 403);
  }
  for (const char* fields : {"Host: [::1]:8425\r\n", "Host: LOCALHOST\r\n",
                             "Host: 127.0.0.1:8425\r\nOrigin: "
                             "http://127.0.0.1:8425\r\nSec-Fetch-Site: same-origin\r\n"}) {
    CHECK(get_status(server, "POST", "/v1/train/spam", fields) == 200);
  }
}

TEST_CASE("serve: exits with an explanation for invalid settings") {
  const TemporaryDirectory directory;
  const auto get_startup_error = [&](const std::string& address,
                                     std::vector<std::string> environment = {}) {
    Process process(
        {get_hamlet_path(), "serve", "--db", directory / "hamlet.db", "--listen", address},
        std::move(environment));
    wait_until([&] { return !process.is_running(); });
    CHECK(process.wait() != 0);
    return process.read_stderr();
  };
  CHECK(get_startup_error("192.0.2.1:0").contains("HAMLET_TOKEN"));
  CHECK(get_startup_error("8425").contains("127.0.0.1:8425"));
  CHECK(get_startup_error("127.0.0.1:0", {"HAMLET_TOKEN=a", "HAMLET_CLASSIFY_TOKEN=a"})
            .contains("differ"));
  CHECK(std::filesystem::is_empty(directory.get_path()));
  RunningServer other;
  CHECK(get_startup_error(format_text("127.0.0.1:{}", other.get_port())).contains("in use"));
}

}  // namespace
}  // namespace hamlet::test
