#include "server/net/allowlist.hpp"

#include <doctest/doctest.h>

#include "tests/support/errors.hpp"

namespace hamlet::net {
namespace {

bool is_allowed(const std::vector<std::string>& entries, const char* ip) {
  return Allowlist(entries, "--spamd-allow").is_allowed({.ip = ip});
}

TEST_CASE("Allowlist: allows only loopback by default") {
  CHECK(is_allowed({}, "127.0.0.1"));
  CHECK(is_allowed({}, "::1"));
  CHECK(is_allowed({"192.0.2.0/24"}, "127.0.0.1"));
  CHECK_FALSE(is_allowed({}, "192.0.2.1"));
  CHECK_FALSE(is_allowed({}, "2001:db8::1"));
}

TEST_CASE("Allowlist: allows exactly the addresses of a listed network") {
  CHECK(is_allowed({"192.0.2.7"}, "192.0.2.7"));
  CHECK_FALSE(is_allowed({"192.0.2.7"}, "192.0.2.6"));
  CHECK(is_allowed({"192.0.2.7", "198.51.100.130/25"}, "198.51.100.128"));
  CHECK_FALSE(is_allowed({"198.51.100.130/25"}, "198.51.100.127"));
  CHECK(is_allowed({"2001:db8::/33"}, "2001:db8:7fff::1"));
  CHECK_FALSE(is_allowed({"2001:db8::/33"}, "2001:db8:8000::1"));
  CHECK(is_allowed({"fe80::/10"}, "fe80::1%eth0"));
  CHECK(is_allowed({"0.0.0.0/0"}, "192.0.2.1"));
  CHECK_FALSE(is_allowed({"0.0.0.0/0"}, "2001:db8::1"));
  CHECK_FALSE(is_allowed({"::/0"}, "192.0.2.1"));
}

TEST_CASE("Allowlist: rejects a malformed entry") {
  for (const char* text :
       {"", "mx.example.org", "192.0.2", "192.0.2.0/", "192.0.2.0/33", "/8", "192.0.2.0/-1",
        "192.0.2.0/255.255.255.0", "2001:db8::/129", "192.0.2.0/4294967296"}) {
    CAPTURE(text);
    CHECK(test::throws_error([&] { is_allowed({text}, "::1"); }, ErrorCode::invalid_config,
                             "--spamd-allow"));
  }
}

}  // namespace
}  // namespace hamlet::net
