#include <doctest/doctest.h>

#include "classifier/mail/compose.hpp"
#include "classifier/text/format.hpp"
#include "tests/server/corpus/helpers.hpp"

namespace hamlet::test {
namespace {

constexpr const char* form_type = "multipart/form-data; boundary=b0";

/// Each name is a field's, or "field/file name".
std::string make_form(const Files& parts) {
  std::string body;
  for (const auto& [name, bytes] : parts) {
    const std::size_t slash = name.find('/');
    body +=
        format_text("--b0\r\nContent-Disposition: form-data; name=\"{}\"", name.substr(0, slash));
    if (slash != std::string::npos)
      body += format_text("; filename=\"{}\"", name.substr(slash + 1));
    body += "\r\nContent-Type: text/plain\r\n\r\n" + bytes + "\r\n";
  }
  return body + "--b0--\r\n";
}

ReadResult read_form_for_training(const Files& parts, std::optional<Label> label = {}) {
  return read_for_training(make_upload(make_form(parts), label, form_type));
}

}  // namespace

TEST_CASE("form data: detects the format of each file from its content") {
  const ReadResult result =
      read_form_for_training({{"f/box", make_mbox({make_mail("one"), make_mail("--b0x")})},
                              {"f/a.zip", make_archive({{"a.eml", make_mail("three")}})},
                              {"f/README.md", "About"},
                              {"f/", ""},
                              {"f/note.txt", "four"}},
                             Label::ham);
  CHECK(result.format_summary() == "ham:one ham:--b0x ham:three ham:four");
  CHECK(to_string(result.messages.at(1).location) == "box message 2");
  CHECK(result.skipped.size() == 1);
}

TEST_CASE("form data: finds a boundary at any buffer offset") {
  for (std::size_t size = 65'380; size < 65'420; ++size) {
    const Strings mails{make_mail(std::string(size, 'a')), make_mail("b")};
    CHECK(read_form_for_training({{"f/a", mails[0]}, {"f/b", mails[1]}}, Label::ham).get_mails() ==
          mails);
  }
}

TEST_CASE("form data: combines plain fields into one message and rejects an option among them") {
  CHECK(corpus::read_single_message(
            make_upload(make_form({{"text", "a"}, {"subject", "b"}}), {}, form_type), {}) ==
        compose_message({.subject = "b", .text = "a"}));
  CHECK(read_form_for_training({{"text", "a"}, {"label", "spam"}}).format_summary() == "spam:a");
  CHECK(read_form_for_training({{"f/a", make_mail("a")}, {"dry_run", "true"}})
            .is_rejected(ErrorCode::invalid_input, "URL"));
  CHECK(read_form_for_training({{"f/a", make_mail("a")}, {"spam", "true"}})
            .is_rejected(ErrorCode::invalid_input, "URL"));
  CHECK(read_form_for_training({{"subject", "a"}, {"text/b.txt", "b"}}, Label::ham)
            .format_summary() == "ham:b");
  CHECK(read_for_training(make_upload("a", {}, form_type))
            .is_rejected(ErrorCode::invalid_input, "boundary"));
}

TEST_CASE("form data: uses file names as labels only if they imply different labels") {
  const std::string mbox = make_mbox({make_mail("a")});
  CHECK(read_form_for_training({{"f/spam.mbox", mbox}}, Label::ham).format_summary() == "ham:a");
  CHECK(
      read_form_for_training({{"f/spam1", mbox}, {"f/spam2", mbox}}, Label::ham).format_summary() ==
      "ham:a ham:a");
  CHECK(
      read_form_for_training({{"f/Inbox", mbox}, {"f/Junk", mbox}}, Label::ham).format_summary() ==
      "ham:a");
  CHECK(read_form_for_training({{"f/ham", mbox}, {"f/spam", mbox}}).format_summary() ==
        "ham:a spam:a");
  CHECK(read_form_for_training({{"ham/a", mbox}, {"spam/b", mbox}}).format_summary() ==
        "ham:a spam:a");
  CHECK(read_form_for_training({{"f/ham", mbox}, {"f/spam", mbox}}, Label::ham)
            .is_rejected(ErrorCode::label_conflict));
}

TEST_CASE("form data: truncation at any offset gives only complete messages") {
  const Strings mails{make_mail("one"), make_mail("two")};
  const std::string body = make_form({{"f/a", mails[0]}, {"f/b", mails[1]}});
  for (std::size_t size = 6; size < body.size() - 4; ++size) {
    CAPTURE(size);
    const ReadResult result =
        read_for_training(make_upload(body.substr(0, size), Label::ham, form_type));
    CHECK(result.error == ErrorCode::truncated_input);
    CHECK(result.get_mails() ==
          Strings(mails.begin(), mails.begin() + std::ssize(result.messages)));
  }
}

}  // namespace hamlet::test
