#include <doctest/doctest.h>

#include "classifier/mail/compose.hpp"
#include "tests/server/corpus/helpers.hpp"

namespace hamlet::test {

TEST_CASE("json: an object is one message") {
  CHECK(corpus::read_single_message(
            make_upload(R"({"Subject": "a", "from": "b", "text": "\"}\\", "x": [{}]})"), {}) ==
        compose_message({.from = "b", .subject = "a", .text = "\"}\\"}));
  CHECK(corpus::read_single_message(make_upload(R"({"html": "<p>a", "text": null})"), {}) ==
        compose_message({.html = "<p>a"}));
  for (const char* json : {"{}", R"({"foo": 1})", R"({"text": 1})", R"({"text": ["a"]})", "7", "a",
                           R"({"text": "a")", R"({"text": "a", "n": 1e999})"}) {
    CAPTURE(json);
    CHECK(get_single_message_error(make_upload(json, {}, "application/json")) ==
          ErrorCode::invalid_input);
  }
}

TEST_CASE("json: arrays and JSON Lines are corpora") {
  for (const char* json :
       {R"([{"label": "spam", "text": "a"}, {"text": 5}, {"Body": "b", "label": 0}])",
        "\xEF\xBB\xBF{\"spam\": true, \"text\": \"a\"}\r\n\r\n{\"label\": \"?\", \"text\": \"c\"}\n"
        "{\"category\": \"Ham\", \"message\": \"b\"}"}) {
    CAPTURE(json);
    const ReadResult result = read_for_training(make_upload(json));
    CHECK(result.format_summary() == "spam:a ham:b");
    CHECK(result.skipped.size() == 1);
    CHECK(read_for_training(make_upload(json, Label::spam)).is_rejected(ErrorCode::label_conflict));
    CHECK(get_single_message_error(make_upload(json)) == ErrorCode::multiple_messages);
  }
}

TEST_CASE("json: reports the line of a syntax error before the first message") {
  const auto is_rejected = [](const std::string& json, std::string_view expected_text) {
    return read_for_training(make_upload(json, Label::ham))
        .is_rejected(ErrorCode::invalid_input, expected_text);
  };
  CHECK(is_rejected("{\"text\": \"a\"}\n{\"text\": \"b\"}\n{\"text\": b}\n", "line 3"));
  CHECK(is_rejected("[{\"text\": \"a\"},\n{\"text\":\n\"b\" 1}]", "line 3"));
  CHECK(is_rejected("[{\"text\": \"a\"}\n{\"text\": \"b\"}]", "line 2"));
  CHECK(is_rejected("// export\n[{\"text\": \"a\"}]", "line 1"));
  CHECK(is_rejected("{\"text\": " + std::string(100'000, '['), "deep"));
  CHECK(is_rejected("[]", "no messages"));
}

}  // namespace hamlet::test
