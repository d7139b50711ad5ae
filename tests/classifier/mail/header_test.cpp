#include "classifier/mail/header.hpp"

#include <string>

#include <doctest/doctest.h>

#include "classifier/mail/annotations.hpp"
#include "classifier/mail/encoded_words.hpp"
#include "classifier/mail/parameters.hpp"

namespace hamlet {
namespace {

Entity parse_test_entity(std::string_view bytes) {
  LimitsReached limits;
  return parse_entity(strip_envelope(bytes), limits);
}

std::string decode_test_field(std::string_view value, std::string_view charset = "") {
  std::string buffer;
  return std::string(decode_field(value, charset, buffer));
}

TEST_CASE("header: finds the end of a malformed header") {
  struct Case {
    std::string_view message, subject, body;
  };
  for (const Case& test_case : std::initializer_list<Case>{
           {"Subject: a\n\nbody", "a", "body"},
           {"SUBJECT : a\r\n b\r\n\r\nbody", "a\r\n b", "body"},
           {"Subject: a\nno blank line\n\nmore", "a", "no blank line\n\nmore"},
           {"To: x\njunk line\nSubject: a\n\nbody", "a", "body"},
           {"\xEF\xBB\xBFSubject: a\n\nbody", "a", "body"},
           {"From a@example.org Mon Mar  2 09:00:00 2026\nSubject: a\n\nbody", "a", "body"},
           {"From now on, no header", "", "From now on, no header"},
           {"URGENT: this is no field\n\nbody", "", "URGENT: this is no field\n\nbody"},
           {"\nSubject: in the body", "", "Subject: in the body"},
       }) {
    CAPTURE(test_case.message);
    CHECK(parse_test_entity(test_case.message).get_field("subject") == test_case.subject);
    CHECK(parse_test_entity(test_case.message).body == test_case.body);
  }
}

TEST_CASE("header: limits the field count but keeps Content-Type") {
  std::string message;
  for (std::size_t i = 0; i < 3 * max_header_fields; ++i) message += "X-Pad: x\n";
  message += "Content-Type: text/html\n\nbody";
  LimitsReached limits;
  const Entity entity = parse_entity(message, limits);
  CHECK(entity.header.size() == max_header_fields + 1);
  CHECK(entity.get_field("content-type") == "text/html");
  CHECK(limits.get_names() == std::vector<std::string_view>{"header_fields"});
}

TEST_CASE("encoded words: decodes valid and malformed words") {
  CHECK(decode_test_field("=?utf-8?B?SGVsbG8=?= =?utf-8?B?IHdvcmxk?=") == "Hello world");
  CHECK(decode_test_field("a =?ISO-8859-1?q?caf=E9_au?= lait") == "a café au lait");
  CHECK(decode_test_field("=?utf-8*en?Q?=E6=97?=\n =?UTF-8?Q?=A5?=") == "日");
  CHECK(decode_test_field("=?iso-2022-jp?B?GyRCRnwbKEI=?= =?iso-2022-jp?B?GyRCS1wbKEI=?=") ==
        "日本");
  CHECK(decode_test_field("=?koi8-r?Q?=C4=C1?= =?iso-8859-1?Q?=E9?=") == "даé");
  CHECK(decode_test_field("=?no-such?Q?kept?=") == "kept");
  CHECK(decode_test_field("=?utf-8?Q?never_ends") == "never ends");
  CHECK(decode_test_field("2+2=? =?") == "2+2=? =?");
}

TEST_CASE("encoded words: decodes raw bytes as UTF-8 or in the body charset") {
  CHECK(decode_test_field("caf\xE9", "iso-8859-1") == "café");
  CHECK(decode_test_field("café", "iso-8859-1") == "café");
  CHECK(decode_test_field("\x1B$BF|\x1B(B", "iso-2022-jp") == "日");
}

TEST_CASE("parameters: parses quoted values and comments and RFC 2231 sections") {
  CHECK(parse_main_value(" (note) Text/HTML; charset=x") == "text/html");
  CHECK(find_parameter("text/plain; CHARSET = \"utf-8\"", "charset") == "utf-8");
  CHECK(find_parameter("text/plain charset=utf-8 (note)", "charset") == "utf-8");
  CHECK(find_parameter(R"(a; filename="x;name=y"; name="q\"r")", "name") == "q\"r");
  CHECK(find_parameter("a; boundary=--=_x=1", "boundary") == "--=_x=1");
  CHECK(find_parameter("a; name*1=\" b\"; name*0*=iso-8859-1'fr'caf%E9", "name") == "café b");
  CHECK(find_parameter("a; name*=''a%2Ehtml%", "name") == "a.html");
  CHECK(find_parameter("a; names=x", "name").empty());
}

TEST_CASE("annotations: strips only filter tags from a subject") {
  for (const auto* subject :
       {"[SPAM] Hi", "***SPAM*** Hi", "*** SPAM *** Hi", "{Spam?} Hi", "[SPAM 12.3][Junk]Hi",
        "[Possible Spam] Hi", "[迷惑メール] Hi", "*****SPAM(7.1)***** Hi", "SPAM: Hi"}) {
    CHECK(strip_subject_tags(subject) == "Hi");
  }
  for (const auto* subject : {"[spamassassin-talk] Hi", "[ILUG] Hi", "Spam is bad", "[mail] Hi",
                              "(spam and eggs) Hi", "[", "***"}) {
    CHECK(strip_subject_tags(subject) == subject);
  }
}

}  // namespace
}  // namespace hamlet
