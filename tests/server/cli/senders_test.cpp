#include <string>
#include <utility>

#include <doctest/doctest.h>

#include "tests/server/cli/backend_fixture.hpp"

namespace hamlet::test {
namespace {

TEST_CASE_FIXTURE(BackendFixture, "senders: a rule overrides the model only for the From address") {
  get_text("senders ham Offers@Example.org");
  get_text("senders spam @example.org --model ann");
  CHECK(split_lines(get_text("senders")).size() == 2);
  CHECK(get_json("senders --model ann")["senders"].size() == 1);
  wait_until([&] {
    return contains_text(get_output("hamlet classify ham.eml --model ann" + get_server_option()),
                         "| rule");
  });
  CHECK(get_json("classify ham.eml --model ann")["verdict"] == "spam");
  CHECK(get_json("classify ham.eml")["verdict"] == "ham");
  CHECK(get_json("classify spam.eml")["probability"] > 0.98);
  CHECK(contains_text(get_text("filter < spam.eml"), "X-Spam-Flag: NO"));
  CHECK(contains_text(get_text("filter < spam.eml"), " rule=offers@example.org probability="));

  const std::string rest = load_file("spam.eml").substr(load_file("spam.eml").find("\nTo:"));
  for (const auto& [header, is_rule_applied] : std::initializer_list<std::pair<std::string, bool>>{
           {"From: \"Sales, \\\"Inc\\\"\" (x)\n <OFFERS@example.org>", true},
           {"From: offers@example.org (Eve <eve@example.net>)", true},
           {"From: offers@example.org\nAuthentication-Results: mx; spf=fail; dmarc=pass", true},
           {"From: offers@example.org\nAuthentication-Results: mx;\n DMARC = fail (p=none)", false},
           {"From: offers@example.org <eve@example.net>", false},
           {"From: \"<offers@example.org>\" <eve@example.net>", false},
           {"From: eve@example.net (<offers@example.org>)", false},
           {"From: =?utf-8?q?=3Coffers@example.org=3E?= <eve@example.net>", false},
           {"From: eve@example.net, offers@example.org", false},
           {"From: eve@example.net\nFrom: offers@example.org", false}}) {
    create_file("case.eml", header + rest);
    CHECK_MESSAGE(get_json("classify case.eml").contains("rule") == is_rule_applied, header);
  }

  CHECK(contains_text(try_command("senders ham example.org").errors, "such as @example.org"));
  CHECK(contains_text(try_command("senders delete @example.org").errors, "no such rule"));
  get_text("senders delete offers@example.org");
  CHECK(get_json("classify spam.eml")["verdict"] == "spam");
}

}  // namespace
}  // namespace hamlet::test
