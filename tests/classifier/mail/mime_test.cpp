#include "classifier/mail/mime.hpp"

#include <string>

#include <doctest/doctest.h>

#include "classifier/mail/attached.hpp"
#include "classifier/mail/compose.hpp"
#include "classifier/mail/transfer_encoding.hpp"

namespace hamlet {
namespace {

/// Formats the MIME tree on one line, as type(children) or type"text".
std::string format_tree(const Part& part) {
  std::string buffer;
  if (part.children.empty()) return part.type + '"' + std::string(part.decode_text(buffer)) + '"';
  for (const Part& child : part.children) buffer += format_tree(child);
  return part.type + '(' + buffer + ')';
}

std::string format_tree(std::string_view message) {
  LimitsReached limits;
  return format_tree(parse_mime(message, limits));
}

std::string decode_test_base64(std::string_view encoded) {
  std::string out;
  decode_base64(encoded, out);
  return out;
}

TEST_CASE("mime: parses nested multiparts and attached messages") {
  CHECK(format_tree("Content-Type: multipart/mixed; boundary=b\n\npreamble\n"
                    "--b\nContent-Type: multipart/alternative; boundary=b2\n\n"
                    "--b2\n\none\n--b2\nContent-Type: text/html\n\ntwo\n--b2--\n"
                    "--b\nContent-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
                    "U3ViamVjdDogcwoKdGhyZWU=\n--b--\nepilogue") ==
        R"(multipart/mixed(multipart/alternative(text/plain"one"text/html"two"))"
        R"(message/rfc822(text/plain"three")))");
}

TEST_CASE("mime: distinguishes a nested boundary from the closing delimiter") {
  CHECK(format_tree(
            "Content-Type: multipart/mixed; boundary=b\n\n--b\n"
            "Content-Type: multipart/mixed; boundary=b--1\n\n--b--1\n\ntext\n--b--1--\n--b--") ==
        R"(multipart/mixed(multipart/mixed(text/plain"text")))");
}

TEST_CASE("mime: splits at a line with the boundary as a prefix") {
  CHECK(format_tree("Content-Type: multipart/mixed; boundary=b\n\n--b junk\n\none\n--bjunk\n"
                    "Content-Type: text/html\n\ntwo\nnot --b\n--b--") ==
        "multipart/mixed(text/plain\"one\"text/html\"two\nnot --b\")");
}

TEST_CASE("mime: nested encoded messages share one decoded copy") {
  const std::string header =
      "Content-Type: message/rfc822\nContent-Transfer-Encoding: quoted-printable\n\n";
  const std::string message =
      header + header + "Content-Transfer-Encoding: quoted-printable\n\n=3D3D41=3D3D3D42";
  CHECK(format_tree(message) == R"(message/rfc822(message/rfc822(text/plain"A=42")))");

  LimitsReached limits;
  const Part root = parse_mime(message, limits);
  std::string buffer;
  const char* const text = root.get_first_leaf().decode_body(buffer).data();
  CHECK(std::less()(root.decoded->c_str(), text));
  CHECK(std::less()(text, root.decoded->c_str() + root.decoded->size()));
}

TEST_CASE("mime: keeps the text of a malformed multipart") {
  const std::string expected = R"(multipart/mixed(text/html"text"))";
  const std::string parts = "\n\n--b\nContent-Type: text/html\n\ntext";
  CHECK(format_tree("Content-Type: multipart/mixed; boundary=b" + parts) == expected);
  CHECK(format_tree("Content-Type: multipart/mixed" + parts + "\n--b--") == expected);
  CHECK(format_tree("Content-Type: multipart/mixed; boundary=wrong" + parts) == expected);
  CHECK(format_tree("Content-Type: multipart/mixed; boundary=b\n\ntext") == R"(text/plain"text")");
}

TEST_CASE("transfer encoding: decodes base64 with any padding") {
  CHECK(decode_test_base64("SGVs\nbG8=") == "Hello");
  CHECK(decode_test_base64("SGVsbG8") == "Hello");
  CHECK(decode_test_base64("SGVsbG8====") == "Hello");
  CHECK(decode_test_base64("SA==ZQ==bGxv") == "Hello");
  CHECK(decode_test_base64("S G!V*s\r\nbG8") == "Hello");
}

TEST_CASE("transfer encoding: decodes quoted-printable") {
  CHECK(format_tree("Content-Type: text/plain; charset=iso-8859-1\n"
                    "Content-Transfer-Encoding: Quoted-Printable\n\ncaf=e9 so=\nft 1=2 =80=") ==
        R"(text/plain"café soft 1=2 €")");
}

TEST_CASE("mime: uses the meta charset of an HTML part") {
  CHECK(format_tree("Content-Type: text/html\n\n<meta charset='koi8-r'>\xC4\xC1") ==
        "text/html\"<meta charset='koi8-r'>да\"");
}

TEST_CASE("mime: enforces and reports the depth and part limits") {
  std::string nested;
  std::string many_parts = "Content-Type: multipart/mixed; boundary=b\n\n";
  for (int i = 0; i < 50'000; ++i) {
    nested += "Content-Type: message/rfc822\n\n";
    many_parts += "--b\n\nx\n";
  }
  LimitsReached limits;
  CHECK(parse_mime(many_parts, limits).children.size() == max_parts - 1);
  CHECK(parse_mime(nested, limits).children.size() == 1);
  CHECK(limits.get_names() == std::vector<std::string_view>{"parts", "mime_depth"});
}

TEST_CASE("attached: extracts only non-empty attached messages") {
  CHECK(extract_attached_messages(
            "Content-Type: multipart/mixed; boundary=b\n\n--b\n\ncover\n"
            "--b\nContent-Type: message/rfc822\n\nSubject: one\n\n1\n"
            "--b\nContent-Type: application/octet-stream; name=two.EML\n\n"
            "Subject: two\n\n2\n--b\nContent-Type: message/rfc822\n\n\n--b--") ==
        std::vector<std::string>{"Subject: one\n\n1", "Subject: two\n\n2"});
}

TEST_CASE("compose: prevents header injection") {
  const std::string mail = compose_message(
      {.subject = "a\r\nContent-Type: image/png", .text = "Content-Type: x/y\n\nb"});
  CHECK(format_tree(mail) == "text/plain\"Content-Type: x/y\n\nb\"");
}

}  // namespace
}  // namespace hamlet
