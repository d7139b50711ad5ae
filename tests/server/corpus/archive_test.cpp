#include <random>

#include <doctest/doctest.h>

#include "classifier/text/format.hpp"
#include "server/corpus/limits.hpp"
#include "tests/server/corpus/helpers.hpp"
#include "tests/support/files.hpp"

namespace hamlet::test {
namespace {

/// Returns incompressible mail, so that half of an archive contains about half of it.
Files generate_random_mail() {
  std::mt19937 random(3);
  Files files;
  for (int i = 0; i < 60; ++i) {
    std::string body(6000, ' ');
    for (char& c : body) c = static_cast<char>('a' + random() % 26);
    files.emplace_back(format_text("ham/{}.eml", i), make_mail(body));
  }
  return files;
}

bool has_only_leading_messages(const ReadResult& result, const Files& files) {
  for (std::size_t i = 0; i < result.messages.size(); ++i) {
    if (result.messages[i].mail != files.at(i).second) return false;
  }
  return true;
}

}  // namespace

TEST_CASE("archive: every archive format and compression gives the same messages") {
  const Files files{{"./ham/é.eml", make_mail("one")},
                    {"spam.mbox", make_mbox({make_mail("two")})},
                    {"t.csv", "label,text\nham,three"},
                    {"spam/inner.zip", make_archive({{"a.eml", make_mail("four")}})}};
  for (const char* filter : {"gzip", "bzip2", "xz", "zstd"}) {
    CAPTURE(filter);
    CHECK(read_for_training(make_upload(make_archive(files, "gnutar", filter))).format_summary() ==
          "ham:one spam:two ham:three spam:four");
    CHECK(corpus::read_single_message(
              make_upload(make_archive({{"a", make_mail("a")}}, "raw", filter)), {}) ==
          make_mail("a"));
  }
  CHECK(to_string(read_for_training(make_upload(make_archive(files))).messages.at(3).location) ==
        "spam/inner.zip/a.eml");
  CHECK(get_single_message_error(make_upload(make_archive(files))) == ErrorCode::multiple_messages);
}

TEST_CASE("archive: reads concatenated gzip streams") {
  const std::string archive_bytes =
      make_archive({{"a", make_mbox({make_mail("a")})}}, "raw", "gzip");
  CHECK(read_for_classifying(make_upload(archive_bytes + archive_bytes)).format_summary() ==
        ":a :a");
}

TEST_CASE("archive: reads a Dovecot LZ4 file block by block") {
  using namespace std::string_literals;
  // The second block has "a", a copy of it 7 bytes long, and 12 more.
  const std::string file = "Dovecot-LZ4\r\x2A\x9B\xC5\0\1\0\0"s + "\0\0\0\x0D\xC0Subject: a\n\n"s +
                           "\0\0\0\x11\x13"s + "a\1\0\xC0 cheap pills"s;
  CHECK(read_for_training(make_upload(make_archive({{"cur/1:2,S", file}}), Label::ham))
            .format_summary() == "ham:aaaaaaaa cheap pills");
  CHECK(read_for_training(make_upload(file.substr(0, file.size() - 1), Label::ham))
            .is_rejected(ErrorCode::truncated_input, "truncated"));
  CHECK(read_for_training(make_upload(file + "\0\0\0\1\xFF"s, Label::ham))
            .is_rejected(ErrorCode::truncated_input, "corrupt"));
}

TEST_CASE("archive: outputs the complete messages of a truncated archive before the error") {
  const Files files = generate_random_mail();
  for (const std::string& archive_bytes :
       {make_archive(files), make_archive(files, "pax"), make_archive(files, "pax", "gzip"),
        make_archive(files, "pax", "xz"), make_archive(files, "pax", "zstd")}) {
    const ReadResult result =
        read_for_training(make_upload(archive_bytes.substr(0, archive_bytes.size() * 2 / 3)));
    CAPTURE(result.error_message);
    CHECK(result.error == ErrorCode::truncated_input);
    CHECK(result.messages.size() >= 10);
    CHECK(has_only_leading_messages(result, files));
  }
}

TEST_CASE("archive: a flipped bit never gives a wrong message") {
  const Files files = generate_random_mail();
  for (std::string archive_bytes :
       {make_archive(files), make_archive(files, "pax", "gzip"),
        make_archive(files, "pax", "bzip2"), make_archive(files, "pax", "xz")}) {
    archive_bytes[archive_bytes.size() / 2] ^= 1;
    const ReadResult result = read_for_training(make_upload(archive_bytes, Label::ham));
    CAPTURE(result.error_message);
    CHECK(result.error == ErrorCode::truncated_input);
    CHECK(has_only_leading_messages(result, files));
  }
}

TEST_CASE("archive: rejects decompression bombs and deep nesting") {
  const std::string block =
      make_archive({{"a", make_mail(std::string(corpus::mebibyte, 'a'))}}, "raw", "zstd");
  std::string wide = make_archive({{"a", make_mbox({make_mail("a")})}}, "raw", "zstd");
  for (int i = 0; i < 10'000; ++i) wide += block;
  CHECK(read_for_training(make_upload(wide, Label::ham))
            .is_rejected(ErrorCode::too_large, "times its size"));
  std::string deep = make_mail("a");
  for (std::size_t i = 0; i <= corpus::max_nesting_depth; ++i) deep = make_archive({{"a", deep}});
  CHECK(
      read_for_training(make_upload(deep, Label::ham)).is_rejected(ErrorCode::too_large, "layers"));
}

TEST_CASE("archive: reads every message of the public corpora" *
          doctest::skip(!get_corpora_directory())) {
  for (const auto& [name, count] : {std::pair{"spamassassin", 6046}, std::pair{"enron1", 4994},
                                    std::pair{"enron4", 5850}, std::pair{"sms", 5171}}) {
    const ReadResult result = read_for_training(
        make_path_source(*get_corpora_directory() / format_text("{}.tar.xz", name)));
    CHECK(std::ssize(result.messages) == count);
    CHECK(result.skipped.empty());
  }
}

}  // namespace hamlet::test
