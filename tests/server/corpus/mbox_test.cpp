#include <algorithm>
#include <random>

#include <doctest/doctest.h>

#include "tests/server/corpus/helpers.hpp"
#include "tests/support/files.hpp"

namespace hamlet::test {

TEST_CASE("mbox: accepts the separators and line endings of each writer") {
  for (const std::string separator :
       {"From - Mon Jan  1 10:00:00 2024", "From 17@xxx Mon Jan 01 10:00:00 +0000 2024", "From ",
        "From a@example.org  Mon Jan  1 10:00 CET 2024", "From - Mon, 1 Jan 2024 10:00:00 GMT",
        "From MAILER-DAEMON"}) {
    for (const std::string end : {"\n", "\r\n", "\r"}) {
      CAPTURE(separator);
      std::string mbox;
      for (const char* body : {"one", "two"}) {
        for (const char* line : {separator.c_str(), "Subject: a", "", body, ""}) mbox += line + end;
      }
      CHECK(read_for_classifying(make_upload(mbox)).format_summary() == ":one :two");
    }
  }
}

TEST_CASE("mbox: keeps body lines that begin with From") {
  const Strings mails{
      make_mail("a\n\nFrom here on\nNote: none\n\nFrom the desk of Ann\nSubject: b"),
      make_mail("From now to Mon Jan 1 10:00 we are shut\n\n>From me")};
  CHECK(read_for_classifying(make_upload(make_mbox(mails))).get_mails() == mails);
  CHECK(corpus::read_single_message(make_upload(make_mbox({mails[0]})), {}) == mails[0]);
}

TEST_CASE("mbox: preserves messages of any length from memory or a file or gzip") {
  std::mt19937 random(1);
  Strings mails;
  for (int i = 0; i < 3000; ++i) {
    mails.push_back(
        make_mail(std::string(random() % (i % 500 == 0 ? 150'000 : 300), 'x') + "\nFrom a"));
  }
  const std::string mbox = make_mbox(mails);
  const TemporaryDirectory directory;
  write_file(directory / "box", mbox);
  const ReadResult result = read_for_classifying(make_path_source(directory / "box"));
  CHECK(result.get_mails() == mails);
  CHECK(result.progress.size() > 100);
  CHECK(std::ranges::is_sorted(result.progress));
  CHECK(result.progress.back() == 1);
  CHECK(read_for_classifying(make_upload(mbox)).get_mails() == mails);
  CHECK(
      read_for_classifying(make_upload(make_archive({{"box", mbox}}, "raw", "gzip"))).get_mails() ==
      mails);
}

TEST_CASE("mbox: a truncated upload gives only complete messages") {
  const std::string mbox = make_mbox({make_mail("one"), make_mail("two"), make_mail("three")});
  Source source = make_upload(std::string_view(mbox).substr(0, mbox.size() - 4), Label::ham);
  source.is_truncated = true;
  CHECK(read_for_training(source).format_summary() == "ham:one ham:two The input is truncated");
  CHECK(read_for_training(source).error == ErrorCode::truncated_input);
  source.content_type = "message/rfc822";
  CHECK(read_for_training(source).is_rejected(ErrorCode::truncated_input));
}

TEST_CASE("mbox: does not train junk or deleted messages as ham") {
  const std::string mbox =
      make_mbox({make_mail("kept", "X-Mozilla-Status: 0001\nX-Gmail-Labels: Spam tips\n"),
                 make_mail("moved", "X-Mozilla-Status: 0009\n"),
                 make_mail("junk", "X-Gmail-Labels: Unread,Spam\n"),
                 make_mail("binned", "X-Gmail-Labels: Trash,Opened\n"),
                 make_mail("flagged", "X-Status: AD\n")});
  CHECK(read_for_training(make_upload(mbox, Label::ham)).format_summary() == "ham:kept");
  CHECK(read_for_training(make_upload(mbox, Label::ham)).skipped.size() == 4);
  CHECK(read_for_training(make_upload(mbox, Label::spam)).format_summary() ==
        "spam:kept spam:junk");
  CHECK(read_for_training(make_upload(mbox)).is_rejected(ErrorCode::missing_label));
  CHECK(read_for_classifying(make_upload(mbox)).messages.size() == 5);
}

TEST_CASE("mbox: ignores deletion flags in a sole message") {
  for (const char* flag :
       {"X-Status: D\n", "X-Mozilla-Status: 0008\n", "X-Gmail-Labels: Trash\n"}) {
    CHECK(read_for_training(make_upload(make_mbox({make_mail("pills", flag)}), Label::spam))
              .format_summary() == "spam:pills");
  }
}

TEST_CASE("mbox: reads encoded and quoted and localized Gmail labels") {
  const auto make_labelled_mail = [](std::string_view body, const std::string& labels) {
    return make_mail(body, "X-Gmail-Labels: " + labels + "\n");
  };
  const std::string mbox =
      make_mbox({make_labelled_mail("kept", R"(Inbox,"Eggs, Spam, Bacon")"),
                 make_labelled_mail("quoted", R"("A,B","Spam")"),
                 make_labelled_mail("German", "=?UTF-8?Q?Spam,Ge=C3=B6ffnet?="),
                 make_labelled_mail("Czech", "=?UTF-8?Q?Ko=C5=A1?="),
                 make_labelled_mail("folded", "Opened,\n Bin"),
                 make_labelled_mail("Japanese", "=?UTF-8?B?6L+35oOR44Oh44O844Or?=")});
  CHECK(read_for_training(make_upload(mbox, Label::ham)).format_summary() == "ham:kept");
}

TEST_CASE("mbox: the name of a Takeout file gives no label") {
  const std::string mbox = make_mbox(
      {make_mail("kept", "X-Gmail-Labels: Inbox\n"), make_mail("junk", "X-Gmail-Labels: Spam\n")});
  for (const std::string name : {"All mail Including Spam and Trash.mbox",
                                 "Tous les messages, y compris ceux du dossier Spam.mbox"}) {
    const std::string zip = make_archive({{"Takeout/Mail/" + name, mbox}});
    CHECK(read_for_training(make_upload(zip, Label::ham)).format_summary() == "ham:kept");
    CHECK(read_for_training(make_upload(zip)).is_rejected(ErrorCode::missing_label));
  }
  CHECK(read_for_training(make_upload(make_archive({{"Mail/Junk", mbox}}), Label::ham))
            .messages.empty());
}

TEST_CASE("mbox: strips the emlx frame of Apple Mail") {
  const auto make_emlx = [](const std::string& message) {
    return std::to_string(message.size()) + "     \n" + message +
           "<?xml version=\"1.0\"?>\n<plist/>";
  };
  const std::string zip =
      make_archive({{"INBOX.mbox/Data/Messages/1.emlx", make_emlx(make_mail("kept"))},
                    {"Junk.mbox/Data/Messages/2.emlx", make_emlx(make_mail("junk"))}});
  CHECK(read_for_training(make_upload(zip, Label::ham)).get_mails() == Strings{make_mail("kept")});
  CHECK(read_for_classifying(make_upload(make_emlx(make_mail("lone")))).get_mails() ==
        Strings{make_mail("lone")});
}

TEST_CASE("mbox: rejects the body of a mistyped curl command for training") {
  std::string mbox =
      make_mbox({"From: a@example.org\nDate: today\nSubject: a\n\none\n", make_mail("two")});
  std::erase(mbox, '\n');
  CHECK(read_for_training(make_upload(mbox, Label::ham))
            .is_rejected(ErrorCode::invalid_input, "--data-binary"));
  CHECK(read_for_training(make_upload("inbox.mbox", Label::ham))
            .is_rejected(ErrorCode::invalid_input, "put @"));
  CHECK(read_for_classifying(make_upload(mbox)).messages.size() == 1);
}

}  // namespace hamlet::test
