#include "classifier/tokens/tokenizer.hpp"

#include <algorithm>
#include <random>
#include <ranges>
#include <set>

#include <boost/algorithm/string/replace.hpp>
#include <doctest/doctest.h>
#include <unicode/unistr.h>

#include "classifier/text/charset.hpp"
#include "classifier/text/format.hpp"

namespace hamlet {
namespace {

using boost::algorithm::replace_all_copy;
using Names = std::set<std::string>;

constexpr std::uint64_t seed = 42;

Names get_token_names(std::string_view message) {
  const Features features = tokenize_message(message, seed, TokenNaming::on);
  REQUIRE(features.names.size() == features.tokens.size());
  return {features.names.begin(), features.names.end()};
}

/// Returns the names of the body tokens only.
Names get_body_token_names(std::string_view message) {
  const Features features = tokenize_message(message, seed, TokenNaming::on);
  Names actual;
  for (std::size_t i = 0; i < features.tokens.size(); ++i) {
    if (get_section(features.tokens[i]) == 1) actual.insert(features.names[i]);
  }
  return actual;
}

bool has_same_id_and_tokens(std::string_view a, std::string_view b) {
  const Features first = tokenize_message(a, seed);
  const Features second = tokenize_message(b, seed);
  return first.id == second.id && first.tokens == second.tokens;
}

std::string encode_text(std::string_view text, const char* charset) {
  const auto unicode = icu::UnicodeString::fromUTF8(text);
  std::string bytes(8 * text.size(), '\0');
  bytes.resize(unicode.extract(0, unicode.length(), bytes.data(),
                               static_cast<std::uint32_t>(bytes.size()), charset));
  return bytes;
}

constexpr std::string_view sample_message =
    "From: Sales <sales@mail.example.org>\nSubject: Cheap\n pills\nMessage-ID: <1@example.org>\n"
    "Date: Mon, 2 Mar 2026 09:00:00 +0100\n\nBuy now.\nFrom our shop\n>From here\n";

TEST_CASE("tokenizer: yields unigrams and bigrams with capitals and numbers and links") {
  CHECK(get_token_names("Win CASH 4u!!!! http://a.example/Go") ==
        Names{"win", "(start) win", "cash", "in capitals:CASH", "win cash", "4u", "cash 4u",
              "number like:9a", "number like:cash 9a", "!!!", "4u !!!", "(link)", "!!! (link)",
              "link to:http:", "link to:example", "link to:a.example", "link path:go"});
  CHECK(get_token_names("GRÜẞE Привет").contains("grüsse привет"));
}

TEST_CASE("tokenizer: yields hosts and shapes from the header but no date") {
  const Names actual =
      get_token_names("Received: from a.example.org ([192.0.2.1]); Mon, 2 Mar 2026\n" +
                      std::string(sample_message));
  for (const auto* name : {"received:example.org", "received:192.0.2.", "from name:sales",
                           "has field:Date", "date:+0100", "subject:cheap pills", "cheap pills"}) {
    CHECK_MESSAGE(actual.contains(name), name);
  }
  CHECK(std::ranges::none_of(actual, [](auto& name) { return name.contains("2026"); }));
}

TEST_CASE("tokenizer: splits unspaced scripts into characters") {
  CHECK(get_token_names("無料です") ==
        Names{"無", "料", "で", "す", "(start) 無", "無 料", "料 で", "で す"});
  CHECK(get_token_names("ฟรีวันนี้").contains("ฟ ร"));
}

TEST_CASE("tokenizer: yields the same body tokens in every charset") {
  const std::initializer_list<std::pair<std::string, std::vector<const char*>>> texts = {
      {"今すぐ無料でプレゼント！", {"ISO-2022-JP", "Shift_JIS", "EUC-JP", "UTF-16"}},
      {"免费代开发票，欢迎来电", {"GB2312", "GBK", "GB18030"}},
      {"免費贈送，歡迎來電", {"Big5"}},
      {"무료 대출 상담을 받으세요", {"EUC-KR", "ISO-2022-KR"}},
      {"Бесплатная рассылка для вас", {"KOI8-R", "windows-1251", "ISO-8859-5"}},
  };
  for (const auto& [text, charsets] : texts) {
    for (const std::string charset : charsets) {
      CAPTURE(charset);
      const std::string header = "Content-Type: text/plain; charset=" + charset + "\n\n";
      CHECK(get_body_token_names(header + encode_text(text, charset.c_str())) ==
            get_body_token_names(text));
    }
  }
}

TEST_CASE("tokenizer: id and tokens are invariant under transport changes") {
  const std::string plain(sample_message);
  CHECK(has_same_id_and_tokens(plain, replace_all_copy(plain, "\n", "\r\n")));
  CHECK(has_same_id_and_tokens(plain, replace_all_copy(plain, "\n", "\r")));
  CHECK(has_same_id_and_tokens(plain, replace_all_copy(plain, "\n", "\r") + "\n"));
  CHECK(has_same_id_and_tokens(plain, replace_all_copy(plain, "\n", " \t\n") + "\n\n"));
  CHECK(has_same_id_and_tokens(plain, replace_all_copy(plain, "\nFrom ", "\n>From ")));
  CHECK(has_same_id_and_tokens(plain, "From a@example.org Mon Mar  2 09:00:00 2026\n" + plain));
  CHECK(has_same_id_and_tokens(plain, "\xEF\xBB\xBF" + plain));
  CHECK(has_same_id_and_tokens("bare text", "\nbare text\n"));
}

TEST_CASE("tokenizer: id and tokens ignore filter and client annotations") {
  const std::string plain(sample_message);
  for (const std::string field :
       {"X-Spam-Status: Yes,\n score=9", "X-Rspamd-Score: 9", "X-Spamd-Result: x", "Status: RO",
        "X-Bogosity: Spam", "X-Keywords: $Junk", "X-DSPAM-Result: Spam", "X-Mozilla-Status: 0001",
        "X-Gmail-Labels: Spam", "X-Microsoft-Antispam: BCL:9", "X-UID: 7", "Content-Length: 9"}) {
    CHECK_MESSAGE(has_same_id_and_tokens(plain, format_text("{}\n{}", field, plain)), field);
  }
  CHECK(has_same_id_and_tokens(plain, replace_all_copy(plain, "Subject: ", "Subject: [SPAM] ")));
}

TEST_CASE("tokenizer: the id depends on the content and not on Received fields") {
  const std::string plain(sample_message);
  const Digest id = tokenize_message(plain, seed).id;
  CHECK(tokenize_message("Received: from relay.example.org\n" + plain, seed + 1).id == id);
  for (const auto* word : {"Sales", "pills", "<1@", "09:00", "shop"}) {
    CHECK(tokenize_message(replace_all_copy(plain, word, "other"), seed).id != id);
  }
  CHECK(parse_digest(to_string(id)) == id);
  CHECK_FALSE(parse_digest(std::string(32, 'g')));
}

TEST_CASE("tokenizer: keeps the text of malformed mail") {
  using namespace std::string_view_literals;
  for (const std::string_view message : {
           "cheap pills"sv,
           "Subject: x\ncheap pills"sv,
           "Subject: x\ncheap pills\nTo: y\n\n"sv,
           "Subject: x\n\n\0cheap\0pills"sv,
           "Content-Type: text/plain; charset=no-such\n\ncheap pills"sv,
           "Content-Type: garbage\nContent-Transfer-Encoding: odd\n\ncheap pills"sv,
           "Content-Type: multipart/mixed; boundary=b\n\ncheap pills"sv,
           "Content-Type: multipart/mixed; boundary=b\n\ncheap pills\n--b--"sv,
           "Content-Type: multipart/alternative; boundary=b\n\n--b\n\ncheap pills\n"
           "--b\nContent-Type: text/html\n\n<html></html>"sv,
       }) {
    CHECK_MESSAGE(get_token_names(message).contains("cheap pills"), message);
  }
}

TEST_CASE("tokenizer: yields tokens for a message without text") {
  CHECK(get_token_names("Content-Type: image/png\n\n").contains("part of type:image/png"));
  CHECK(get_token_names("Content-Type: text/html\n\n<a href=//a.example>")
            .contains("link to:a.example"));
  const Names pdf = get_token_names("Content-Type: application/pdf; name=Invoice.PDF\n\n%PDF");
  CHECK(pdf.contains("part of type:application/pdf .pdf"));
  CHECK(pdf.contains("file name:invoice"));
}

TEST_CASE("tokenizer: padding and hidden text do not consume the token quota") {
  std::string padding_words;
  for (int i = 0; i < 5000; ++i) padding_words += " word" + std::to_string(i);
  std::string markup;
  for (int i = 0; i < 100'000; ++i) markup += "<b></b>&nbsp;\u200B\n";
  const std::string html = "Content-Type: text/html\n\n";
  const Names expected = get_body_token_names("cheap pills");
  CHECK(get_body_token_names(html + "<div style='display:none'>" + padding_words +
                             "</div>cheap pills") == expected);
  CHECK(get_body_token_names(html + markup + "cheap pills") == expected);
  CHECK(get_body_token_names("Content-Type: multipart/alternative; boundary=b\n\n--b\n\n" +
                             padding_words + "\n--b\n" + html + "cheap pills\n--b--") == expected);
}

TEST_CASE("tokenizer: each alternative has the header tokens and its own body tokens") {
  const std::string header =
      "From: a@example.org\nSubject: cheap\nContent-Type: multipart/alternative; boundary=b\n\n";
  const std::string html_part = "--b\nContent-Type: text/html\n\ncheap pills today\n";
  const std::string text_part = "--b\n\ncheap watches today\n";
  const Features features = tokenize_message(header + html_part + text_part, seed, TokenNaming::on);
  REQUIRE(features.alternatives.size() == 2);
  for (const auto& [indexes, part] :
       std::views::zip(features.alternatives, std::array{html_part, text_part})) {
    const Features expected = tokenize_message(header + part, seed, TokenNaming::on);
    REQUIRE(indexes.size() == expected.tokens.size());
    for (const auto [i, index] : std::views::enumerate(indexes)) {
      CHECK(features.tokens[index] == expected.tokens[i]);
      CHECK(features.names[index] == expected.names[i]);
    }
  }
}

TEST_CASE("tokenizer: random input yields distinct tokens with valid UTF-8 names") {
  const auto fragments = std::to_array<std::string_view>({"\n",
                                                          "\r\n",
                                                          " ",
                                                          "Subject: ",
                                                          "Content-Type: ",
                                                          "multipart/mixed; boundary=b",
                                                          "--b",
                                                          "text/html",
                                                          "message/rfc822",
                                                          "; charset=",
                                                          "utf-16",
                                                          "=?",
                                                          "?B?",
                                                          "?=",
                                                          "<",
                                                          ">",
                                                          "&#",
                                                          "<style>",
                                                          "{",
                                                          "}",
                                                          "\"",
                                                          "\xE6",
                                                          "日",
                                                          "\u0430",
                                                          "a",
                                                          "9",
                                                          "http://",
                                                          "@",
                                                          "."});
  std::mt19937 random(1);
  for (int iteration = 0; iteration < 2000; ++iteration) {
    std::string message;
    for (int i = 0; i < 60; ++i) message += fragments[random() % fragments.size()];
    const Features features = tokenize_message(message, seed, TokenNaming::on);
    CAPTURE(message);
    REQUIRE(std::set(features.tokens.begin(), features.tokens.end()).size() ==
            features.names.size());
    REQUIRE(Names(features.names.begin(), features.names.end()).size() == features.tokens.size());
    REQUIRE(std::ranges::all_of(features.names, is_utf8));
    REQUIRE(
        has_same_id_and_tokens(message + "\n", replace_all_copy(message + "\n", "\n", " \r\n")));
  }
}

}  // namespace
}  // namespace hamlet
