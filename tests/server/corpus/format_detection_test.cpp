#include <array>
#include <random>

#include <doctest/doctest.h>
#include <unistd.h>

#include "classifier/limits.hpp"
#include "classifier/mail/compose.hpp"
#include "classifier/text/format.hpp"
#include "tests/server/corpus/helpers.hpp"
#include "tests/support/files.hpp"

namespace hamlet::test {

using namespace std::string_literals;

TEST_CASE("format detection: a declared type overrides the content") {
  const std::string two = make_mbox({make_mail("one"), make_mail("two")});
  CHECK(corpus::read_single_message(make_upload(two, {}, "Message/RFC822"), {}) == two);
  CHECK(corpus::read_single_message(make_upload(two, {}, "text/plain"), {}) ==
        compose_message({.text = two}));
  CHECK(get_single_message_error(make_upload(two)) == ErrorCode::multiple_messages);
  CHECK(read_for_classifying(make_upload("caf\xE9", {}, "text/plain; charset=latin1"))
            .format_summary() == ":café");
  CHECK(read_for_classifying(make_upload("a\ncaf\xE9", {}, "text/plain"))
            .is_rejected(ErrorCode::invalid_input, "line 2"));
  CHECK(read_for_classifying(make_upload("a"), {.charset = "klingon"})
            .is_rejected(ErrorCode::invalid_input, "`charset`"));
}

TEST_CASE("format detection: malformed mail is one unmodified message") {
  for (const std::string& bytes :
       {make_mail("label,text\nspam,a b\nham,c d"), make_mail(R"({"text": "a"})"),
        make_mail("nul \0 byte"s), "\xEF\xBB\xBF" + make_mail("mark"),
        "junk line\n" + make_mail("junk"), "Subject: no blank\nline"s, "no header, caf\xE9"s,
        "Precedence: bulk\n" + make_mail("spam,a\nham,b\nspam,c\nham,d\nham,e")}) {
    CAPTURE(bytes);
    CHECK(corpus::read_single_message(make_upload(bytes), {}) == bytes);
    CHECK(read_for_training(make_upload(bytes, Label::spam)).get_mails() == Strings{bytes});
  }
}

TEST_CASE("format detection: strips blank lines before pasted mail") {
  CHECK(corpus::read_single_message(make_upload("\n \r\n" + make_mail("pasted")), {}) ==
        make_mail("pasted"));
}

TEST_CASE("format detection: prose that resembles another format is plain text") {
  for (const char* text :
       {"Hi Ann, how are you?\nFine, thanks\nBye, Bob", "Yes, I will\nNo, I won't\nYes, maybe",
        "[URGENT] reply now", "{Spam?} you won", "From here on, we meet at ten", "spam, again",
        "Call, text, or write\nWe answer", "1, 2, 3\n1, 2, 4", "Note: buy milk"}) {
    CAPTURE(text);
    CHECK(corpus::read_single_message(make_upload(text), {}) == compose_message({.text = text}));
  }
}

TEST_CASE("format detection: rejects unreadable input with advice") {
  CHECK(read_for_training(make_upload("", Label::ham))
            .is_rejected(ErrorCode::invalid_input, "empty"));
  CHECK(get_single_message_error(make_upload(" \n")) == ErrorCode::invalid_input);
  CHECK(read_for_training(make_path_source("/no/such/path"))
            .is_rejected(ErrorCode::invalid_input, "/no/such/path"));
  CHECK(read_for_training(make_upload("!BDN\0\0"s, Label::ham))
            .is_rejected(ErrorCode::unsupported_format, "mbox"));
  CHECK(read_for_training(make_upload("7z\xBC\xAF\x27\x1C"))
            .is_rejected(ErrorCode::unsupported_format, "zip"));
  CHECK(read_for_training(make_upload(std::string(99, '\1'), Label::ham))
            .is_rejected(ErrorCode::unsupported_format, "not mail"));
  CHECK(read_for_training(make_upload(make_archive({{"[Content_Types].xml", "<a/>"}})))
            .is_rejected(ErrorCode::unsupported_format, "CSV"));
  CHECK(read_for_training(make_upload(make_archive({{"a.pst", "!BDN"}})))
            .is_rejected(ErrorCode::unsupported_format, "a.pst"));
  CHECK(read_for_training(make_upload(make_archive({{"a.eml", make_mail("a")}}, "zip", nullptr,
                                                   "encryption=zipcrypt")))
            .is_rejected(ErrorCode::unsupported_format, "password"));
}

TEST_CASE("format detection: documents and images are not mail under any name") {
  for (const std::string& bytes :
       {R"({\rtf1\ansi Dear reader})"s, "<?xml version='1.0'?>\n<svg/>"s, "<!-- logo --><svg/>"s,
        "\xEF\xBB\xBF"
        "BEGIN:VCALENDAR\r\nX-WR-CALNAME:a\r\nX-WR-TIMEZONE:b\r\n"s,
        "// <!-- <mdb:mork:z v=\"1.4\"/> -->\n"s, "\x89PNG\r\n\x1A\n"s, std::string(99, '\1')}) {
    CAPTURE(bytes);
    const TemporaryDirectory directory;
    write_files(directory.get_path(),
                {{"a.eml", bytes}, {"cur/1", bytes}, {"z.eml", make_mail("kept")}});
    CHECK(read_for_training(make_path_source(directory / "a.eml", Label::ham))
              .is_rejected(ErrorCode::unsupported_format, "not mail"));
    CHECK(read_for_training(make_path_source(directory.get_path(), Label::ham)).format_summary() ==
          "ham:kept");
  }
  CHECK(read_for_training(make_upload("<svg/>", Label::ham, "text/plain")).format_summary() ==
        "ham:<svg/>");
}

TEST_CASE("format detection: rejects Dovecot formats with the export command") {
  for (const auto& [name, bytes] :
       Files{{"cur/1:2,S", "CRYPTED\x03\x07\x02"},
             {"storage/m.1", "2 M1e C6b3bde1e\n\1\2N\n" + make_mail("a")}}) {
    CHECK(read_for_training(make_upload(bytes, Label::ham))
              .is_rejected(ErrorCode::unsupported_format, "doveadm"));
    CHECK(read_for_training(make_upload(make_archive({{name, bytes}}), Label::ham))
              .is_rejected(ErrorCode::unsupported_format, "doveadm"));
  }
}

TEST_CASE("reader: an oversized message is rejected alone and skipped in a corpus") {
  const std::string huge(max_message_bytes + 100'000, 'a');
  CHECK(get_single_message_error(make_upload(make_mail(huge))) == ErrorCode::too_large);
  CHECK(get_single_message_error(make_upload(make_mbox({make_mail(huge)}))) ==
        ErrorCode::too_large);
  const ReadResult result = read_for_classifying(
      make_upload(make_mbox({make_mail("one"), make_mail(huge), make_mail("two")})));
  CHECK(result.format_summary() == ":one :two");
  CHECK(to_string(result.skipped.at(0).location) == "message 2");
}

TEST_CASE("reader: reads a pipe like a file") {
  std::array<int, 2> pipe_ends{};
  REQUIRE(pipe(pipe_ends.data()) == 0);
  const std::string zip = make_archive({{"a", make_mail("one")}, {"index", "spam a\n"}});
  REQUIRE(write(pipe_ends[1], zip.data(), zip.size()) == std::ssize(zip));
  close(pipe_ends[1]);
  CHECK(read_for_training(make_path_source(format_text("/dev/fd/{}", pipe_ends[0])))
            .format_summary() == "spam:one");
  close(pipe_ends[0]);
}

TEST_CASE("reader: the attached option outputs attachments instead of the message") {
  const std::string report = make_mail(
      "--b\n\nSee this\n--b\nContent-Type: message/rfc822\n\n" + make_mail("pills") + "--b--",
      "Content-Type: multipart/mixed; boundary=b\n");
  const ReadResult result = read_for_training(
      make_upload(make_mbox({report, make_mail("nothing")}), Label::spam), {.attached = true});
  CHECK(result.format_summary() == "spam:pills");
  CHECK(result.skipped.size() == 1);
}

TEST_CASE("reader: any rejection of a mutated corpus precedes the first message") {
  const Strings seeds{
      make_mbox({make_mail("a"), make_mail("b")}), "Title\nlabel;text\nspam;\"a\nb\"\nham;c\n",
      R"([{"text": "a", "label": 1}, {"text": "b", "x": [{}]}])",
      make_archive({{"spam/a", make_mail("a")}, {"index", "ham spam/a\n"}, {"t.csv", "1,a\n"}}),
      make_archive({{"spam/a", make_mbox({make_mail("a")})}}, "ustar")};
  std::mt19937 random(4);
  for (int round = 0; round < 3000; ++round) {
    std::string bytes = seeds[round % seeds.size()];
    for (auto remaining = 1 + random() % 4; remaining > 0; --remaining) {
      bytes.replace(random() % bytes.size(), random() % 3, 1,
                    "\"\n\r,;\t{]\\\xFF/ "[random() % 13]);
    }
    CAPTURE(round);
    const ReadResult result = read_for_training(make_upload(bytes, Label::spam));
    CHECK((!result.error || result.error == ErrorCode::truncated_input || result.messages.empty()));
    CHECK((result.error || !result.messages.empty() || !result.skipped.empty()));
  }
}

TEST_CASE("reader: a location is printable for any file name") {
  const TemporaryDirectory directory;
  write_file(directory / "a\x1B\n\xFF.eml", make_mail("one"));
  CHECK(to_string(
            read_for_classifying(make_path_source(directory.get_path())).messages.at(0).location)
            .ends_with("/a??\uFFFD.eml"));
}

}  // namespace hamlet::test
