// Differential tests of the MIME parser against GMime and mail-parser, on public corpora.

#include <algorithm>
#include <set>

#include <doctest/doctest.h>
#include <gmime/gmime.h>
#include <nlohmann/json.hpp>

#include "classifier/mail/mime.hpp"
#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "tests/support/files.hpp"

namespace hamlet {
namespace {

namespace fs = std::filesystem;
using Texts = std::vector<std::string>;

std::string strip_whitespace(std::string_view text) {
  std::string result(text);
  std::erase_if(result, ascii::is_space);
  return result;
}

void collect_texts(const Part& part, Texts& texts) {
  std::string buffer;
  if (part.type.starts_with("text/")) {
    texts.push_back(strip_whitespace(part.decode_text(buffer)));
  }
  for (const Part& child : part.children) collect_texts(child, texts);
}

Texts extract_hamlet_texts(const std::string& message) {
  LimitsReached limits;
  Texts texts;
  collect_texts(parse_mime(message, limits), texts);
  return texts;
}

void collect_texts(GMimeObject* object, Texts& texts) {
  if (GMIME_IS_MULTIPART(object)) {
    for (int i = 0; i < g_mime_multipart_get_count(GMIME_MULTIPART(object)); ++i) {
      collect_texts(g_mime_multipart_get_part(GMIME_MULTIPART(object), i), texts);
    }
  } else if (GMIME_IS_MESSAGE_PART(object)) {
    GMimeMessage* inner = g_mime_message_part_get_message(GMIME_MESSAGE_PART(object));
    if (inner) collect_texts(g_mime_message_get_mime_part(inner), texts);
  } else if (GMIME_IS_TEXT_PART(object)) {
    char* text = g_mime_text_part_get_text(GMIME_TEXT_PART(object));
    texts.push_back(strip_whitespace(text ? text : ""));
    g_free(text);
  }
}

Texts extract_gmime_texts(const std::string& message) {
  GMimeStream* stream = g_mime_stream_mem_new_with_buffer(message.data(), message.size());
  GMimeParser* parser = g_mime_parser_new_with_stream(stream);
  Texts texts;
  if (GMimeMessage* parsed = g_mime_parser_construct_message(parser, nullptr)) {
    collect_texts(g_mime_message_get_mime_part(parsed), texts);
    g_object_unref(parsed);
  }
  g_object_unref(parser);
  g_object_unref(stream);
  return texts;
}

void collect_texts(const nlohmann::json& message, Texts& texts) {
  for (const auto& part : message["parts"]) {
    const auto& body = part["body"];
    if (body.contains("Message")) collect_texts(body["Message"], texts);
    for (const auto* kind : {"Text", "Html"}) {
      if (body.contains(kind)) texts.push_back(strip_whitespace(body[kind].get<std::string>()));
    }
  }
}

Texts strip_non_ascii(Texts texts) {
  for (std::string& text : texts) std::erase_if(text, [](char c) { return c < ' '; });
  return texts;
}

TEST_CASE("mime reference: matches the expected text of the mail-parser samples" *
          doctest::skip(!test::get_corpora_directory())) {
  const std::set<std::string> known_differences = {
      // An audio and an image part contain prose instead of base64, which it treats as text.
      "rfc/000",
      // It rejects base64 with invalid characters, which Hamlet skips.
      "thirdparty/002",
      // It finds a boundary in the middle of a line, which RFC 2046 does not allow.
      "thirdparty/005",
      // The attached messages end before their multiparts begin. Hamlet keeps both as text.
      "thirdparty/015",
      // Invalid UTF-8, which Hamlet replaces later, in normalize_text().
      "legacy/026", "legacy/033", "legacy/052"};

  const test::TemporaryDirectory corpus_directory;
  test::unpack_corpus("mime-samples", corpus_directory);
  std::set<std::string> differences;
  for (const auto& entry : fs::recursive_directory_iterator(corpus_directory.get_path())) {
    fs::path path = entry.path();
    if (path.extension() != ".eml") continue;
    const Texts actual = extract_hamlet_texts(test::read_file(path));
    Texts expected;
    collect_texts(nlohmann::json::parse(test::read_file(path.replace_extension(".json"))),
                  expected);
    if (actual != expected) differences.insert(path.parent_path().filename() / path.stem());
  }
  CHECK(differences == known_differences);
}

TEST_CASE("mime reference: matches GMime on the SpamAssassin corpus" *
          doctest::skip(!test::get_corpora_directory())) {
  const std::set<std::string> known_differences = {
      // The charset is declared only in <meta>, which GMime ignores.
      "00045", "01629", "03105", "04106", "05730",
      // Quoted-printable with "==": GMime skips both, and Hamlet decodes from the second.
      "00290", "00404", "00733", "01234", "03239",
      // A mailing list footer follows base64. GMime stops at the padding, and Hamlet decodes on.
      "01586", "01787", "04035", "04072", "05631",
      // The declared boundary is not the one used, and GMime finds no text at all.
      "02130", "03555",
      // Markup follows the closing delimiter on its line, so GMime treats that line as text.
      "03321",
      // GMime's text ends at a NUL.
      "05339"};

  const test::TemporaryDirectory corpus_directory;
  test::unpack_corpus("spamassassin", corpus_directory);
  g_mime_init();
  std::set<std::string> differences;
  int non_ascii_difference_count = 0;
  for (const auto& entry : fs::directory_iterator(corpus_directory / "spamassassin")) {
    if (entry.path().extension() != ".eml") continue;
    const std::string message = test::read_file(entry);
    const Texts actual = extract_hamlet_texts(message);
    const Texts expected = extract_gmime_texts(message);
    if (actual == expected) continue;
    if (strip_non_ascii(actual) == strip_non_ascii(expected)) {
      ++non_ascii_difference_count;
    } else {
      differences.insert(entry.path().stem());
    }
  }
  CHECK_MESSAGE(differences == known_differences, join_strings(differences, " "));
  // GMime interprets us-ascii and iso-8859-1 strictly, and so loses the windows-1252 additions. It
  // also drops invalid bytes, and guesses the charset of unlabelled text.
  CHECK(non_ascii_difference_count == 127);
}

}  // namespace
}  // namespace hamlet
