#include <random>

#include <doctest/doctest.h>

#include "classifier/mail/compose.hpp"
#include "tests/server/corpus/helpers.hpp"
#include "tests/support/files.hpp"

namespace hamlet::test {

using namespace std::string_literals;

TEST_CASE("table: common dialects and layouts give the same messages") {
  for (const std::string& table : {
           "label,text\nspam,Win big\nham,See you\n"s,
           "\xEF\xBB\xBFMessage;Class\r\nWin big;SPAM\r\n;\r\n\r\nSee you;Ham"s,
           "Messages\nDate: 2024-01-01\n\nid,Body,is_spam\n1,Win big,TRUE\n2,See you,false\n"s,
           "spam\tWin big\rham\tSee you\r"s,
           "1,Win big\n0,See you\n"s,
           "text,spam\nWin big,1.0\nSee you,0.0\n"s,
           "text,is_ham\nWin big,0\nSee you,1\n"s,
           "sep=;\nArt;Inhalt\nｓｐａｍ; \"Win big\"\nham; See you\n"s,
           ",label,text,label_num\n0,spam,Win big,1\n1,ham,See you,0\n"s,
           "email,text,label\na@example.org,Win big,spam\nb@example.org,See you,ham\n"s,
       }) {
    CAPTURE(table);
    const ReadResult result = read_for_training(make_upload(table));
    CHECK(result.format_summary() == "spam:Win big ham:See you");
    CHECK(result.skipped.empty());
  }
}

TEST_CASE("table: a subject column gives the same mail as a JSON object") {
  CHECK(read_for_training(make_upload("Subject,Text,Label\nHi,There,ham")).get_mails() ==
        Strings{compose_message({.subject = "Hi", .text = "There"})});
}

TEST_CASE("table: cells that contain mail do not make the table one message") {
  for (const char* table : {"text,spam\nSubject: a,1\nSubject: b,0\n",
                            "spam,\"To: a\nFrom: b\nSubject: c\n\nd e\"\nham,f g\n"}) {
    CAPTURE(table);
    CHECK(read_for_training(make_upload(table)).messages.size() == 2);
  }
}

TEST_CASE("table: preserves quoted cells of any content") {
  std::mt19937 random(2);
  for (const char delimiter : {',', ';', '\t'}) {
    std::string table = "text"s + delimiter + "label\n";
    Strings mails;
    for (int row = 0; row < 300; ++row) {
      std::string text = "a";
      for (auto remaining = random() % 600; remaining > 0; --remaining)
        text += "ab ,;\t\"\n"[random() % 8];
      table += '"';
      for (const char c : text) table.append(c == '"' ? 2 : 1, c);
      table += "\""s + delimiter + "ham\n";
      mails.push_back(compose_message({.text = text}));
    }
    CHECK(read_for_training(make_upload(table)).get_mails() == mails);
  }
}

TEST_CASE("table: an unpaired quotation mark or extra comma affects no other row") {
  CHECK(read_for_training(make_upload("ham\t\"Hi\" you\nspam\t\"open\nham\t\"all\"\n"))
            .format_summary() == R"(ham:"Hi" you spam:"open ham:"all")");
  const ReadResult result = read_for_training(
      make_upload("label,text\nham,a 5\" disk, new\nspam,\"open\nham,\"b, c\"\nham,\"d\" e\n"));
  CHECK(result.format_summary() == R"(ham:a 5" disk, new ham:b, c ham:"d" e)");
  CHECK(to_string(result.skipped.at(0).location) == "line 3");
}

TEST_CASE("table: skips rows without a valid label or text") {
  const char* table = "label,text\r\nham,\"a\r\nb\"\r\nmaybe,c\r\n,d\r\nham,\r\nham,e\r\n";
  const ReadResult result = read_for_training(make_upload(table, Label::ham));
  CHECK(result.messages.size() == 2);
  REQUIRE(result.skipped.size() == 3);
  CHECK(to_string(result.skipped[0].location) == "line 4");
  CHECK(result.skipped[0].cause.contains("maybe"));
  CHECK(read_for_classifying(make_upload(table)).messages.size() == 4);
}

TEST_CASE("table: ambiguous columns require an option") {
  const char* table = "label,en,de\nspam,Win big,Viel Geld\nham,See you,Bis bald\n";
  CHECK(
      read_for_training(make_upload(table)).is_rejected(ErrorCode::invalid_input, "`text_column`"));
  CHECK(read_for_training(make_upload(table), {.text_column = "DE"}).format_summary() ==
        "spam:Viel Geld ham:Bis bald");
  CHECK(read_for_training(make_upload(table), {.text_column = "2"}).format_summary() ==
        "spam:Win big ham:See you");
  CHECK(read_for_training(make_upload(table), {.text_column = "fr"})
            .is_rejected(ErrorCode::invalid_input, "\"fr\""));
  CHECK(read_for_training(make_upload("a,b,text\nspam,ham,Hi\n"))
            .is_rejected(ErrorCode::invalid_input, "`label_column`"));
}

TEST_CASE("table: labels must match the requested label and are optional for classifying") {
  CHECK(read_for_training(make_upload("spam,a b\nham,c d\n", Label::spam))
            .is_rejected(ErrorCode::label_conflict, "line 2"));
  CHECK(read_for_training(make_upload("spam,a b\nspam,c d\n", Label::spam)).messages.size() == 2);
  const char* unlabelled = "id,text\n7,Win big\n8,See you\n";
  CHECK(read_for_training(make_upload(unlabelled)).is_rejected(ErrorCode::missing_label));
  CHECK(read_for_classifying(make_upload(unlabelled)).format_summary() == ":Win big :See you");
  CHECK(get_single_message_error(make_upload(unlabelled)) == ErrorCode::multiple_messages);
  CHECK(read_for_classifying(make_upload("nr,note\n7,Win it all\n8,See you soon\n", {}, "text/csv"))
            .format_summary() == ":Win it all :See you soon");
}

TEST_CASE("table: decodes the given charset or rejects invalid bytes") {
  std::string table;
  for (int row = 0; row < 9000; ++row) table += "ham,plain text\n";
  table += "spam,\x96\xB3\x97\xBF\n";
  CHECK(read_for_training(make_upload(table)).is_rejected(ErrorCode::invalid_input, "line 9001"));
  CHECK(read_for_training(make_upload(table), {.charset = "shift_jis"})
            .format_summary()
            .ends_with("spam:無料"));
  const std::string japanese_header = "\x8C\x8F\x96\xBC,\x96\x7B\x95\xB6\na,\x96\xB3\x97\xBF\n";
  CHECK(read_for_training(make_upload(japanese_header, Label::spam))
            .is_rejected(ErrorCode::invalid_input, "`charset`"));
  std::string utf16 = "\xFF\xFE";
  for (const char c : "spam\tcaf\xE9\r\nham\tb\r\n"s) utf16 += {c, '\0'};
  CHECK(read_for_training(make_upload(utf16)).format_summary() == "spam:café ham:b");
}

TEST_CASE("table: omits a truncated row") {
  Source source = make_upload("spam,Win big\nham,See you\nham,Half a");
  source.is_truncated = true;
  CHECK(read_for_training(source).format_summary() ==
        "spam:Win big ham:See you The input is truncated");
}

TEST_CASE("table: reads every row of the SMS Spam Collection" *
          doctest::skip(!get_corpora_directory())) {
  CHECK(read_for_training(make_path_source(*get_corpora_directory() / "sms-original.tsv"))
            .messages.size() == 5574);
  const Source sheet = make_path_source(*get_corpora_directory() / "sms-spreadsheet.csv");
  CHECK(read_for_training(sheet).is_rejected(ErrorCode::invalid_input, "`charset`"));
  CHECK(read_for_training(sheet, {.charset = "windows-1252"}).messages.size() == 5572);
}

}  // namespace hamlet::test
