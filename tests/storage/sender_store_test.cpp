#include <vector>

#include "tests/storage/fixture.hpp"

namespace hamlet::test {
namespace {

TEST_CASE("SenderStore: the most specific rule applies in every process") {
  const TestDatabase database;
  const auto writer = database.open_store();
  const auto server = database.open_store(Residency::following);
  const std::vector<SenderRule> rules{{"shared", "@example.org", Label::spam},
                                      {"shared", "@lists.example.org", Label::ham},
                                      {"shared", "bob@example.org", Label::ham},
                                      {"ann", "@example.org", Label::ham}};
  CHECK(writer->senders.set_rules(rules) == 4);
  CHECK(writer->senders.set_rules(rules) == 0);
  REQUIRE(
      wait_until([&] { return server->senders.find_rule("ann", {"a@example.org"}).has_value(); }));

  const auto find_rule = [&](std::string_view model, const MessageSummary& summary) {
    const auto rule = server->senders.find_rule(model, summary);
    const auto on_demand =
        database.open_store(Residency::on_demand)->senders.find_rule(model, summary);
    CHECK((rule ? rule->sender : "") == (on_demand ? on_demand->sender : ""));
    return rule ? rule->model + ' ' + rule->sender : "";
  };
  CHECK(find_rule("shared", {"eve@a.example.org"}) == "shared @example.org");
  CHECK(find_rule("shared", {"eve@a.lists.example.org"}) == "shared @lists.example.org");
  CHECK(find_rule("ann", {"eve@example.org"}) == "ann @example.org");
  CHECK(find_rule("ann", {"bob@example.org"}) == "shared bob@example.org");
  CHECK(find_rule("ann", {"bob@example.org", "", true}) == "shared @example.org");
  for (const char* from : {"a@badexample.org", "a@example.org.net", "\xff@\xfe", "@", "a@..", ""}) {
    CHECK(find_rule("ann", {from}).empty());
  }

  writer->senders.set_rules(std::vector<SenderRule>{{"shared", "@example.org", std::nullopt}});
  CHECK(wait_until([&] { return !server->senders.find_rule("shared", {"a@example.org"}); }));
  write_batch(*writer, "ann", {make_put(1, Label::ham)});
  server->drop_model("ann");
  CHECK(find_rule("ann", {"eve@example.org"}).empty());
  CHECK(writer->senders.list_rules().size() == 2);
}

}  // namespace
}  // namespace hamlet::test
