#include "server/http/problem.hpp"

#include <exception>
#include <new>
#include <stdexcept>
#include <system_error>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

namespace hamlet::test {
namespace {

using nlohmann::json;

http::Reply make_reply_for(const auto& exception) {
  return http::make_problem_reply(to_error(std::make_exception_ptr(exception)));
}

TEST_CASE("ErrorCode: parse_error_code inverts get_name") {
  for (const std::string_view name : error_code_names) {
    CHECK(get_name(parse_error_code(name).value()) == name);
  }
  CHECK(get_name(ErrorCode::internal_error) == "internal_error");
  CHECK_FALSE(parse_error_code("unknown"));
}

TEST_CASE("problem: merges the details of an error into a one-line document") {
  for (const char* details : {R"({"learned":2})", "{\"learned\":2}\n"}) {
    CHECK(make_reply_for(Error(ErrorCode::truncated_input, "Truncated", details)).body ==
          R"({"type":"about:blank","title":"Bad Request","status":400,"code":"truncated_input",)"
          R"("detail":"Truncated.","learned":2})"
          "\n");
  }
}

TEST_CASE("problem: a storage failure has Retry-After and 507 if the disk is full") {
  const auto check_reply = [](const auto& exception, int expected_status) {
    const http::Reply reply = make_reply_for(exception);
    CHECK(reply.status == expected_status);
    CHECK(reply.fields == "Retry-After: 10\r\n");
  };
  check_reply(Error(ErrorCode::storage_unavailable, "Locked."), 503);
  check_reply(Error(ErrorCode::invalid_database, "Corrupt."), 503);
  check_reply(Error(ErrorCode::disk_full, "Full."), 507);
  check_reply(std::system_error(std::make_error_code(std::errc::io_error)), 503);
  check_reply(std::system_error(std::make_error_code(std::errc::no_space_on_device)), 507);
}

TEST_CASE("problem: any other exception is internal_error and its message is hidden") {
  for (const http::Reply& reply :
       {make_reply_for(std::logic_error("secret")), make_reply_for(std::runtime_error("secret")),
        make_reply_for(std::bad_alloc()), make_reply_for(1)}) {
    CHECK(reply.status == 500);
    CHECK(json::parse(reply.body)["code"] == "internal_error");
    CHECK_FALSE(reply.body.contains("secret"));
  }
}

}  // namespace
}  // namespace hamlet::test
