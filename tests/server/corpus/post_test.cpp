#include <doctest/doctest.h>

#include "tests/server/corpus/helpers.hpp"

namespace hamlet::test {
namespace {

constexpr const char* url_encoded = "application/x-www-form-urlencoded";

std::string read_post(std::string_view body, const corpus::Options& options = {}) {
  return corpus::read_single_message(make_upload(body, {}, url_encoded), options);
}

}  // namespace

TEST_CASE("post: decodes a URL-encoded form") {
  CHECK(read_post("subject=a%0ABcc%3A+b&text=%D0%AF+%2B%26") == "Subject: a Bcc: b\n\nЯ +&");
  CHECK(read_post("text=R & D, 5% off%") == "\nR & D, 5% off%");
  CHECK(read_post("text=%DF", {.charset = "windows-1251"}) == "\nЯ");
  CHECK(read_post("post%5Bbody%5D=a+b&tick=c&tick=d") == "\n\na b\nc\nd\n");
  CHECK(read_for_training(make_upload("text=a&type=0&label=spam", {}, url_encoded))
            .format_summary() == "spam:a");
  for (const auto& [body, expected_text] : Files{{"text=a&dry_run=1", "dry_run"},
                                                 {"text=a&text=b", "repeated"},
                                                 {"text=%FF", "the field text"},
                                                 {"text=", "no text"}}) {
    CAPTURE(body);
    CHECK(read_for_training(make_upload(body, Label::ham, url_encoded))
              .is_rejected(ErrorCode::invalid_input, expected_text));
  }
  Source truncated = make_upload("text=a", Label::ham, url_encoded);
  truncated.is_truncated = true;
  CHECK(read_for_training(truncated).is_rejected(ErrorCode::truncated_input));
}

TEST_CASE("post: detects the format of a body that has the default type of curl") {
  for (const std::string& body :
       Strings{make_mail("a=b&c=%41"), "x=1 is 100%25", "SGVsbA==", R"({"text":"a=b+c"})", "Hi"}) {
    CHECK(read_post(body) == corpus::read_single_message(make_upload(body), {}));
  }
}

TEST_CASE("post: maps author fields to mail fields in each encoding") {
  const std::string expected =
      "From: Bo <bo@example.org>\nReceived: from [192.0.2.7]\n\nhttp://example.net\nHi";
  const std::string json =
      R"({"name":"Bo","email":"bo@example.org","url":"example.net","ip":"192.0.2.7","message":"Hi"})";
  CHECK(read_post(json) == expected);
  CHECK(read_for_classifying(make_upload('[' + json + ']')).get_mails() == Strings{expected});
  CHECK(
      read_post("message=Hi&name=Bo&email=bo%40example.org&url=example.net&ip=::ffff:192.0.2.7") ==
      expected);
  const std::string part = "--b\r\nContent-Disposition: form-data; name=";
  CHECK(corpus::read_single_message(
            make_upload(part + "name\r\n\r\nBo\r\n" + part + "message\r\n\r\nHi\r\n--b--", {},
                        "multipart/form-data; boundary=b"),
            {}) == "From: Bo <>\n\nHi");
  CHECK(read_post("text=Hi&ip=2001:db8:1:2::3") == "Received: from 20010db80001.invalid\n\nHi");
  CHECK(read_post("text=Hi&from=a&name=Bo") == "From: a\n\n\nBo\nHi");
}

TEST_CASE("post: reads text under an unknown field name") {
  for (const char* json :
       {R"({"subject": "Hi", "comment": "v1agra pills"})", R"({"text": "Hi", "x": "pills"})",
        R"({"text": "Hi", "body": "pills"})", R"({"html": "<!--", "note": "pills"})",
        R"({"text": "Hi", "type": "pills"})", R"({"text": "Hi", "a": [[{"b": {"c": "pills"}}]]})",
        R"({"email": "a@example.org", "comment": "pills"})", R"({"email": "Buy pills @ home"})"}) {
    CHECK_MESSAGE(read_post(json).contains("pills"), json);
  }
  CHECK(
      read_for_classifying(make_upload(R"([{"email": "a@b", "comment": "pills"}])")).get_mails() ==
      Strings{"From: <a@b>\n\n\npills\n"});
}

TEST_CASE("post: rejects a corpus nested in a wrapper object") {
  CHECK(read_for_training(
            make_upload(R"({"name": "mine", "rows": [{"text": "pills"}], "z": 1})", Label::spam))
            .is_rejected(ErrorCode::invalid_input, R"(nested in "rows")"));
}

TEST_CASE("post: omits metadata that would change the message id") {
  CHECK(read_post(R"({"text": "Hi", "id": "abc", "date": "Mon, 4 Jan", "user": "u17", "n": 1,
                   "label": "ham", "label_text": "ham", "at": {"utc": "2027-01-04T10:00Z"}})") ==
        "\nHi");
  CHECK(
      read_for_classifying(make_upload(R"([{"text": "Hi", "note": "plain spam"}])")).get_mails() ==
      Strings{"\nHi"});
  CHECK(read_for_classifying(make_upload(R"([{"subject": "Hi", "body": null, "file": "spam/1"}])"))
            .get_mails() == Strings{"Subject: Hi\n\n"});
  CHECK(read_post(R"({"a": "Hi", "b": "other words"})", {.text_column = "a"}) == "\nHi");
}

}  // namespace hamlet::test
