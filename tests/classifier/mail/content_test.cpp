#include <algorithm>
#include <string>

#include <doctest/doctest.h>

#include "classifier/tokens/tokenizer.hpp"

namespace hamlet {
namespace {

bool has_token(std::string_view token, const std::string& message) {
  return std::ranges::count(tokenize_message(message, 1, TokenNaming::on).names, token) > 0;
}

std::string make_multipart_message(std::string_view subtype, std::string_view part) {
  return std::string("Content-Type: multipart/")
      .append(subtype)
      .append("; boundary=b\n\n--b\nContent-Type: text/html\n\nSee this\n--b\nContent-Type: ")
      .append(part);
}

TEST_CASE("content: tokenizes an attachment by its effective type") {
  for (const auto* part : {
           "application/octet-stream; name=a.HTM\n\n<p>che<b>ap</b> pills",
           "application/pdf\nContent-Disposition: attachment; filename*=''a%2Ehtml\n\ncheap pills",
           "application/xhtml+xml\n\n<p>cheap pills",
           "application/octet-stream; name=a.txt\n\ncheap pills",
           "application/octet-stream; name=a.eml\n\nSubject: =?utf-8?q?cheap_pills?=\n\n",
           "image/svg+xml\n\n<svg><text>cheap pills</text></svg>",
           "application/ics\n\nBEGIN:VCALENDAR\nSUMMARY:cheap pills",
       }) {
    CHECK_MESSAGE(has_token("cheap pills", make_multipart_message("mixed", part)),
                  std::string(part));
  }
  CHECK_FALSE(
      has_token("pills", make_multipart_message("mixed", "application/pdf; name=a.pdf\n\npills")));
}

TEST_CASE("content: tokenizes the displayed properties of a calendar") {
  for (const std::string line : {
           "SUMMARY;LANGUAGE=en:cheap pi\r\n lls",
           "LOCATION:cheap \r\n pills",
           R"(DESCRIPTION;ALTREP="cid:1":cheap\npills)",
           "ORGANIZER;CN=Cheap Pills:mailto:a@example.org",
           "X-ALT-DESC;FMTTYPE=text/html:<b>cheap</b> pills",
       }) {
    const std::string message = make_multipart_message(
        "alternative", "text/calendar\n\nBEGIN:VCALENDAR\nUID:marmalade\n" + line);
    CAPTURE(line);
    CHECK(has_token("cheap pills", message));
    CHECK(has_token("see this", message));
    CHECK_FALSE(has_token("marmalade", message));
  }
}

TEST_CASE("content: joins flowed lines inside a word only with delsp") {
  const std::string flowed = "Content-Type: text/plain; format=Flowed";
  for (const auto* rest : {
           "; DelSp=Yes\n\nche \nap  \npills",
           "; delsp=yes\r\n\r\n> che \r\n> ap pills",
           "; delsp=yes\n\ncheap\npills",
           "; delsp=yes\nContent-Transfer-Encoding: quoted-printable\n\nche=20\nap pi= \nlls",
           "\n\ncheap \npills",
       }) {
    CHECK_MESSAGE(has_token("cheap pills", flowed + rest), std::string(rest));
  }
}

}  // namespace
}  // namespace hamlet
