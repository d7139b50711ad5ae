#include "classifier/mail/recipients.hpp"

#include <doctest/doctest.h>

#include "classifier/tokens/tokenizer.hpp"

namespace hamlet {
namespace {

TEST_CASE("list_address_hosts: skips quoted strings and comments") {
  using Hosts = std::vector<std::string_view>;
  CHECK(list_address_hosts(R"("a@b.example \" (" <ann@Example.org> (c@d (e)), bob@例え.jp)") ==
        Hosts{"Example.org", "例え.jp"});
  CHECK(list_address_hosts("undisclosed-recipients:;").empty());
  CHECK(list_address_hosts("ann@ \\").empty());
}

TEST_CASE("hash_domain: hosts under one registrable domain hash alike") {
  CHECK(hash_domain("mx.abc.de", 1) == hash_domain("Store.ABC.de", 1));
  CHECK(hash_domain("mail.example.co.jp", 1) == hash_domain("example.co.jp", 1));
  CHECK(hash_domain("example.co.jp", 1) != hash_domain("other.co.jp", 1));
  CHECK(hash_domain("localhost", 1) != hash_domain("localhost", 2));
}

TEST_CASE("tokenize: finds the tokens of the To and Cc domains") {
  const Features mail = tokenize_message(
      "Cc: cy@example.net\nTo: Ann <ann@mail.example.org>,\n bob@example.com\n\nHello", 1,
      TokenNaming::on);
  std::vector<std::string> names;
  for (const std::size_t index : mail.recipient_indexes) names.push_back(mail.names.at(index));
  CHECK(names == std::vector<std::string>{"to:example.org", "to:example.com", "cc:example.net"});
  CHECK(mail.domain == hash_domain("example.org", 1));
  CHECK(tokenize_message("Subject: Hello\n\nHello", 1).domain == no_domain);
}

}  // namespace
}  // namespace hamlet
