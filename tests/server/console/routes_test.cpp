#include <string>
#include <string_view>

#include <doctest/doctest.h>

#include "server/console/files.hpp"
#include "tests/support/running_server.hpp"

namespace hamlet::test {
namespace {

TEST_CASE("console: serves each file without a token and with a content security policy") {
  RunningServer server({}, {"HAMLET_TOKEN=secret"});
  REQUIRE_FALSE(console::get_files().empty());
  for (const console::File& file : console::get_files()) {
    CAPTURE(file.path);
    const Response reply = server.get(file.path.ends_with(".html") ? "/" : file.path);
    CHECK(reply.status == 200);
    CHECK(reply.body == file.bytes);
    CHECK(reply.get_field("X-Content-Type-Options") == "nosniff");
    CHECK(reply.get_field("Cache-Control") == "no-cache");

    const std::string policy = reply.get_field("Content-Security-Policy");
    CHECK(policy.contains("default-src 'none'; script-src 'self'; style-src 'self';"));
    CHECK(policy.contains("frame-ancestors 'none'"));
    CHECK(policy.contains("require-trusted-types-for 'script'; trusted-types 'none'"));
  }
}

TEST_CASE("console: sets Content-Type by file extension") {
  RunningServer server;
  CHECK(server.get("/?model=ann").get_field("Content-Type") == "text/html; charset=utf-8");
  CHECK(server.get("/console/main.js").get_field("Content-Type") ==
        "text/javascript; charset=utf-8");
  CHECK(server.get("/console/base.css").get_field("Content-Type") == "text/css; charset=utf-8");
  CHECK(server.get("/console/icon.svg").get_field("Content-Type") == "image/svg+xml");
}

TEST_CASE("console: rejects other paths and methods") {
  RunningServer server;
  for (const std::string_view target : {"/console/", "/console/replies.d.ts", "/console/../dev"}) {
    CAPTURE(target);
    CHECK(server.get(target).status == 404);
  }
  CHECK(server.post("/", "").status == 405);
}

}  // namespace
}  // namespace hamlet::test
