#include <doctest/doctest.h>
#include <sys/stat.h>

#include "server/corpus/labels/label_text.hpp"
#include "tests/server/corpus/helpers.hpp"
#include "tests/support/files.hpp"

namespace hamlet::test {
namespace {

/// Reads `files` from a directory below one named spam, and checks that a zip gives the same.
ReadResult read_files_for_training(const Files& files, std::optional<Label> label = {}) {
  const TemporaryDirectory directory;
  write_files(directory / "spam/corpus", files);
  ReadResult result = read_for_training(make_path_source(directory / "spam/corpus", label));
  const ReadResult zipped = read_for_training(make_upload(make_archive(files), label));
  CHECK(zipped.error == result.error);
  CHECK(zipped.skipped.size() == result.skipped.size());
  if (!result.error) CHECK(zipped.format_summary() == result.format_summary());
  return result;
}

}  // namespace

TEST_CASE("labels: matches only whole words of a name") {
  for (const char* name : {"spam", ".Junk", "spam_2", "Junk E-mail", "20030228_spam.tar.bz2"}) {
    CHECK(corpus::find_label_in_name(name) == Label::spam);
  }
  for (const char* name : {"easy_ham", "HAM", "not-spam", "nonspam"}) {
    CHECK(corpus::find_label_in_name(name) == Label::ham);
  }
  for (const char* name : {"spamassassin", "hamlet", "spam_and_ham"}) {
    CHECK_FALSE(corpus::find_label_in_name(name));
  }
}

TEST_CASE("labels: directories label their mail and other files are skipped") {
  const Files files{{".DS_Store", "x"},
                    {"README", "Subject: how to use this"},
                    {"__MACOSX/spam/._1.eml", "x"},
                    {"easy_ham/1.txt", "Subject: a\none"},
                    {"easy_ham/notes.txt", "Remember, remember"},
                    {"loose.eml", make_mail("loose")},
                    {"package.json", R"({"name": "a"})"},
                    {"spam_2/1.eml", "two"}};
  CHECK(read_files_for_training(files).format_summary() == "ham:one spam:two");
  CHECK(read_files_for_training(files).skipped.size() == 6);
  CHECK(read_files_for_training(files, Label::ham)
            .is_rejected(ErrorCode::label_conflict, "spam_2/1.eml"));
  CHECK(read_files_for_training({{"a.eml", make_mail("a")}}).is_rejected(ErrorCode::missing_label));
}

TEST_CASE("labels: numbered text files in labelled directories are messages without a header") {
  const Files files{{"ham/1.txt", "lunch"}, {"logs/1.txt", "ok"}, {"spam/msg2.txt", "pills"}};
  CHECK(read_files_for_training(files).format_summary() == "ham:lunch spam:pills");
}

TEST_CASE("labels: a directory that contains labelled directories gives no label") {
  const Files files{{"spam-corpus/good/1.eml", make_mail("a")},
                    {"spam-corpus/spam/1.eml", make_mail("b")}};
  CHECK(read_files_for_training(files).format_summary() == "spam:b");
  const TemporaryDirectory directory;
  write_files(directory.get_path(), files);
  CHECK(read_for_training(make_path_source(directory / "spam-corpus")).format_summary() ==
        "spam:b");
}

TEST_CASE("labels: an index overrides directory names even as the last archive entry") {
  const Files files{{"data/spam/a", "one"},
                    {"data/spam/b", make_mail("two")},
                    {"full/index", "ham ../data/spam/a\r\nham ../data/spam/b\r\nham ../gone"}};
  CHECK(read_files_for_training(files).format_summary() == "ham:one ham:two");
  CHECK(read_files_for_training(files).skipped.size() == 1);
  CHECK(read_files_for_training(files, Label::ham).messages.size() == 2);
  CHECK(read_files_for_training(files, Label::spam).is_rejected(ErrorCode::label_conflict));
}

TEST_CASE("labels: skips messages that a lost index may have labelled") {
  const std::string tar = make_archive({{"1.eml", make_mail("pills")},
                                        {"ham/2.eml", make_mail("filed")},
                                        {"cur/3", make_mail("kept")},
                                        {"index", "spam 1.eml\n"}},
                                       "ustar");
  const std::size_t index_entry = tar.find("index");
  for (const std::size_t length : {index_entry, index_entry + 100, index_entry + 515}) {
    const std::string_view start = std::string_view(tar).substr(0, length);
    CHECK(read_for_training(make_upload(start, Label::ham)).format_summary() ==
          "ham:filed ham:kept The input is truncated");
    CHECK(read_for_classifying(make_upload(start)).messages.size() == 3);
  }
}

TEST_CASE("labels: an index sets the message order") {
  const Files files{{"a", make_mail("a")}, {"b", make_mail("b")}, {"index", "spam b\nham a\n"}};
  const TemporaryDirectory directory;
  write_files(directory.get_path(), files);
  CHECK(read_for_classifying(make_path_source(directory.get_path())).format_summary() ==
        "spam:b ham:a");
  CHECK(read_for_classifying(make_path_source(directory / "index")).format_summary() ==
        "spam:b ham:a");
  CHECK(read_for_classifying(make_upload(make_archive(files))).messages.at(0).index_position == 1);
}

TEST_CASE("labels: an index in an archive never opens a file on disk") {
  const TemporaryDirectory directory;
  write_file(directory / "secret", make_mail("secret"));
  const std::string zip = make_archive({{"index", "ham " + (directory / "secret").string()}});
  write_file(directory / "corpus/a.zip", zip);
  for (const Source& source :
       {make_upload(zip), make_path_source(directory / "corpus", Label::ham)}) {
    CHECK(read_for_training(source).messages.empty());
    CHECK(read_for_training(source).skipped.size() == 1);
  }
}

TEST_CASE("labels: skips Maildir junk as ham and trash always") {
  const Files files{{".Junk/cur/1:2,S", make_mail("junk")},
                    {".Trash/cur/2:2,S", make_mail("trash")},
                    {"cur/3:2,S", "kept"},
                    {"cur/4:2,ST", make_mail("flagged")},
                    {"dovecot-uidlist", "3 V1"},
                    {"new/5", make_mail("new")},
                    {"tmp/1700000000.M1.host", make_mail("half")}};
  CHECK(read_files_for_training(files, Label::ham).format_summary() == "ham:kept ham:new");
  CHECK(read_files_for_training(files, Label::ham).skipped.size() == 5);
  CHECK(read_files_for_training(files, Label::spam).format_summary() ==
        "spam:junk spam:kept spam:new");
  CHECK(read_files_for_training(files).format_summary() == "spam:junk");
}

TEST_CASE("labels: recognizes localized mailbox names in IMAP UTF-7") {
  const Files files{{".&MLQw33ux-/cur/1:2,S", make_mail("trash")},
                    {".Courrier ind&AOk-sirable/cur/2:2,S", make_mail("French")},
                    {".INBOX.&j,dg0TDhMPww6w-/cur/3:2,S", make_mail("Japanese")},
                    {".R&D/cur/4:2,S", make_mail("kept")},
                    {".Spam & ads/cur/5:2,S", make_mail("plain")}};
  CHECK(read_files_for_training(files, Label::ham).format_summary() == "ham:kept");
  CHECK(read_files_for_training(files).format_summary() == "spam:French spam:Japanese spam:plain");
}

TEST_CASE("labels: recognizes junk and trash names in any case and normal form") {
  const auto summarize_mailbox = [](const std::string& name, std::optional<Label> label) {
    return read_for_training(
               make_upload(make_archive({{"." + name + "/cur/1:2,S", make_mail("a")}}), label))
        .format_summary();
  };
  for (const std::string junk :
       {"Pourriels", "INBOX.Bulk Mail", "Lixo Eletro\u0302nico", "LEVÉLSZEMÉT", "Wiadomości-śmieci",
        "İstenmeyen", "Courrier indésirable 2024", "СПАМ", "정크 메일"}) {
    CHECK_MESSAGE(summarize_mailbox(junk, {}) == "spam:a", junk);
    CHECK_MESSAGE(summarize_mailbox(junk, Label::ham).empty(), junk);
  }
  for (const std::string trash : {"Gelöscht", "Gelo\u0308schte Elemente", "Удаленные",
                                  "Deleted Items", "INBOX.Lixo", "Bin"}) {
    CHECK_MESSAGE(summarize_mailbox(trash, Label::spam).empty(), trash);
  }
  for (const std::string other : {"Bulk orders", "Kuka robots", "bin", "Not junk mail", "Cabin"}) {
    CHECK_MESSAGE(summarize_mailbox(other, Label::ham) == "ham:a", other);
  }
}

TEST_CASE("labels: skips Thunderbird junk and trash in a directory or a wildcard") {
  const Files files{{"Inbox", make_mbox({make_mail("kept")})},
                    {"Inbox.msf", "// <!-- <mdb:mork"},
                    {"Junk", make_mbox({make_mail("junk")})},
                    {"Trash", make_mbox({make_mail("trash")})}};
  CHECK(read_files_for_training(files, Label::ham).format_summary() == "ham:kept");
  const TemporaryDirectory directory;
  write_files(directory.get_path(), files);
  std::vector<Source> sources;
  for (const auto& file : files)
    sources.push_back(make_path_source(directory / file.first, Label::ham));
  CHECK(read_all_for_training(sources).format_summary() == "ham:kept");
}

TEST_CASE("labels: the requested label overrides the name of the source") {
  const TemporaryDirectory directory;
  write_files(directory.get_path(),
              {{"spam.mbox", make_mbox({make_mail("a")})}, {"spam/1.eml", make_mail("a")}});
  for (const char* name : {"spam.mbox", "spam/"}) {
    CHECK(read_for_training(make_path_source(directory / name)).format_summary() == "spam:a");
    CHECK(read_for_training(make_path_source(directory / name, Label::ham)).format_summary() ==
          "ham:a");
  }
}

TEST_CASE("reader: an error in a later source precedes the first message") {
  CHECK(read_all_for_training(
            {make_upload(make_mail("a"), Label::ham), make_upload("spam,a b\nham,c d", Label::ham)})
            .is_rejected(ErrorCode::label_conflict));
}

TEST_CASE("reader: links and pipes in a directory cause no loop or hang") {
  const TemporaryDirectory directory;
  write_file(directory / "a.eml", make_mail("a"));
  std::filesystem::create_symlink("a.eml", directory / "b.eml");
  std::filesystem::create_symlink("gone", directory / "c.eml");
  std::filesystem::create_directory_symlink(".", directory / "loop");
  REQUIRE(mkfifo((directory / "pipe.eml").c_str(), 0600) == 0);
  const ReadResult result = read_for_classifying(make_path_source(directory.get_path()));
  CHECK(result.format_summary() == ":a :a");
  CHECK(result.skipped.size() == 3);
}

}  // namespace hamlet::test
