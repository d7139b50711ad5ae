#include "classifier/tokens/links.hpp"

#include <algorithm>

#include <doctest/doctest.h>

#include "classifier/text/url.hpp"
#include "classifier/tokens/words.hpp"

namespace hamlet {
namespace {

/// Whether `text` yields a link token for `host`.
bool has_link_token(std::string_view text, const std::string& host) {
  std::vector<std::string> names;
  TokenSet tokens(1, &names);
  add_words(text, tokens.make_scope(Section::body, ""), tokens);
  return std::ranges::count(names, "link to:" + host) == 1;
}

TEST_CASE("url: parses the host as a browser does") {
  for (const auto& [address, host] : {
           std::pair{"HTTPS://%50ills%2Eexample.:8443/", "pills.example"},
           std::pair{R"(https:\\pills.example\@bank.example)", "pills.example"},
           std::pair{"https:pills.example", "pills.example"},
           std::pair{R"(/\pills.example)", "pills.example"},
           std::pair{" \1ht\ttp:///pil\r\nls.example", "pills.example"},
           std::pair{"http://bank.example:a@b@pills.example?@c", "pills.example"},
           std::pair{"http://bank.example_&.pills.example", "bank.example_&.pills.example"},
           std::pair{"http://ｐⓘl\u00ADls。example。", "pills.example"},
           std::pair{"http://BÜCHER.example", "xn--bcher-kva.example"},
           std::pair{"http://b%C3%BCcher.example", "xn--bcher-kva.example"},
           std::pair{"http://XN--bcher-kva.example", "xn--bcher-kva.example"},
           std::pair{"http://faß.example", "xn--fa-hia.example"},
           std::pair{"http://0xC0000207", "192.0.2.7"},
           std::pair{"http://3221225991:80", "192.0.2.7"},
           std::pair{"http://0300.0x0.519.", "192.0.2.7"},
           std::pair{"http://[2001:DB8:0::07]:80/", "[2001:db8::7]"},
           std::pair{"mailto:a@pills.example", ""},
           std::pair{"/pills.example", ""},
       }) {
    std::string buffer;
    CHECK_MESSAGE(parse_url(address, buffer).host == std::string(host), std::string(address));
  }
}

TEST_CASE("links: excludes the text that follows a URL") {
  CHECK(has_link_token("(see http://pills.example).", "pills.example"));
  CHECK(has_link_token("请看http://pills.example谢谢", "pills.example"));
  CHECK(has_link_token("see http://пример.рф, now", "xn--e1afmkfd.xn--p1ai"));
  CHECK(has_link_token("see http://例え.example/", "xn--r8jz45g.example"));
}

TEST_CASE("links: keeps confusables in a host") {
  CHECK(has_link_token("see http://b\u0430nk.example/", "xn--bnk-6cd.example"));
}

TEST_CASE("links: adds the target of a redirect URL") {
  for (const std::string rest : {
           "/?url=https%3A%2F%2Fpills.example%2Fa&data=05",
           "/url?a=http://bank.example&q=https://pills.example&usg=a.b",
           "/v2/url?u=https-3A__pills.example_a-3Fb&d=Dw",
           "/v3/__https://pills.example__;!!AbC$",
           "/?url=https%3A%2F%2Fb.example%2F%3Fu%3Dhttps%253A%252F%252Fpills.example",
           "/r/http%253a%252f%252fpills.example",
           "/ck/a?u=a1aHR0cHM6Ly9waWxscy5leGFtcGxl&ntb=1",
           "/amp/s/pills.example/a",
           "/r/http%253a//pil%25%0D%0Als.example",
       }) {
    CAPTURE(rest);
    CHECK(has_link_token("https://wrap.example" + rest, "pills.example"));
    CHECK(has_link_token("https://wrap.example" + rest, "wrap.example"));
  }
}

}  // namespace
}  // namespace hamlet
