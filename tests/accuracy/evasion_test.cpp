#include <functional>

#include <boost/algorithm/string/replace.hpp>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <doctest/doctest.h>

#include "classifier/mail/mime.hpp"
#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "classifier/text/utf8.hpp"
#include "tests/accuracy/experiment.hpp"

namespace hamlet::test {
namespace {

constexpr std::size_t max_spam_count = 300;

/// A message taken apart, so that its text can be sent again obfuscated.
struct SpamMessage {
  std::string header;  ///< Without the fields that describe the body.
  std::string text;
  bool is_html = false;

  explicit SpamMessage(std::string_view mail) {
    LimitsReached limits;
    const Part message = parse_mime(mail, limits);
    for (const auto& [name, value] : message.header) {
      if (!ascii::starts_with(name, "content-t")) header += format_text("{}: {}\n", name, value);
    }
    take_text(message);
  }

  void take_text(const Part& part) {
    for (const Part& child : part.children) take_text(child);
    if (is_html || !part.type.starts_with("text/")) return;
    std::string buffer;
    text = part.decode_text(buffer);
    is_html = part.type == "text/html";
  }

  SpamMessage to_html() const {
    SpamMessage page = *this;
    if (!is_html) boost::replace_all(page.text, "<", "&lt;");
    page.is_html = true;
    return page;
  }

  std::string format_part(std::string_view body, std::string_view fields = "") const {
    return format_text("Content-Type: text/{}; charset=utf-8\n{}\n{}", is_html ? "html" : "plain",
                       fields, body);
  }

  std::string format_message(std::string_view body, std::string_view fields = "") const {
    return header + format_part(body, fields);
  }

  /// Respells each letter outside tags, character references and links.
  std::string respell_text(const std::function<std::string(char)>& spell) const {
    std::string out;
    for (std::string_view rest = text; !rest.empty();) {
      if (is_html && rest.front() == '<') {
        out += ascii::take_before(rest, [](char c) { return c == '>'; });
      } else if (rest.front() == '&' || rest.starts_with("http")) {
        out += ascii::take_before(
            rest, [](char c) { return ascii::is_space(c) || c == ';' || c == '<'; });
      } else {
        out += ascii::is_letter(rest.front()) ? spell(rest.front()) : std::string(1, rest.front());
        rest.remove_prefix(1);
      }
    }
    return format_message(out);
  }
};

std::string encode_character(char32_t code) {
  std::string out;
  utf8::append_code_point(code, out);
  return out;
}

std::string to_confusable(char c) {
  const std::size_t at = std::string_view("aeopcxAEOPCX").find(c);
  return encode_character(at == std::string_view::npos ? c : U"аеοрсхАЕΟРСХ"[at]);
}

std::string encode_base64(const std::string& text) {
  namespace its = boost::archive::iterators;
  using Encoder = its::base64_from_binary<its::transform_width<std::string::const_iterator, 6, 8>>;
  return {Encoder(text.begin()), Encoder(text.end())};
}

std::string collect_ham_words(const Corpus& corpus) {
  std::string words;
  int count = 0;
  for (const auto& [label, mail] : corpus.get_first_half()) {
    const SpamMessage spam_message(mail);
    for (std::string_view rest = spam_message.text; label == Label::ham && !rest.empty(); ++count) {
      if (count == 1000) return words;
      words.append(ascii::take_while(rest, ascii::is_letter)).push_back(' ');
      ascii::take_before(rest, ascii::is_letter);
    }
  }
  return words;
}

TEST_CASE("accuracy: obfuscation does not get spam through" *
          doctest::skip(!get_corpora_directory())) {
  const std::string markup = boost::replace_all_copy(std::string(10'000, '.'), ".",
                                                     "<b></b><!--" + std::string(200, '.') + "-->");
  const std::string space(2'000'000, ' ');
  for (const Corpus& corpus : get_public_corpora()) {
    Site site(corpus.get_first_half());
    const std::string ham_words = collect_ham_words(corpus);
    std::vector<SpamMessage> spam_messages;
    for (const auto& [label, mail] : corpus.get_second_half()) {
      if (label == Label::spam && spam_messages.size() < max_spam_count)
        spam_messages.emplace_back(mail);
    }
    const auto measure_recall = [&](std::string_view how, const auto& obfuscate) {
      const auto count = std::ranges::count_if(spam_messages, [&](const SpamMessage& spam_message) {
        return site.score_message({Label::spam, obfuscate(spam_message)}).verdict == Verdict::spam;
      });
      const double percent =
          100.0 * static_cast<double>(count) / static_cast<double>(spam_messages.size());
      print_text(stdout, "{:13} {:22} {:.1f}% recall\n", corpus.name, how, percent);
      return percent;
    };
    const double min_recall =
        measure_recall("unchanged", [](auto& p) { return p.format_message(p.text); }) - 5;
    CHECK(min_recall >= 70);
    const auto check_recall = [&](std::string_view how, const auto& obfuscate) {
      CHECK(measure_recall(how, obfuscate) >= min_recall);
    };
    const auto make_respelling = [](auto spell) {
      return [=](const SpamMessage& p) { return p.respell_text(spell); };
    };
    const auto make_markup_respelling = [](auto spell) {
      return [=](const SpamMessage& p) { return p.to_html().respell_text(spell); };
    };
    const auto make_prefix_padding = [](const std::string& padding) {
      return [=](const SpamMessage& p) {
        return p.to_html().format_message(padding + p.to_html().text);
      };
    };

    check_recall("invisible characters", make_respelling([](char c) {
                   return c + encode_character(c % 2 == 0 ? 0x200B : 0xAD);
                 }));
    check_recall("full-width letters",
                 make_respelling([](char c) { return encode_character(c + 0xFEE0); }));
    check_recall("mathematical letters", make_respelling([](char c) {
                   return encode_character(0x1D400 + c - (c < 'a' ? 'A' : 'a' - 26));
                 }));
    check_recall("confusables", make_respelling(to_confusable));
    check_recall("comments and tags", make_markup_respelling([](char c) {
                   return c + std::string(c % 2 == 0 ? "<!--x-->" : "<i></i>");
                 }));
    check_recall("numeric entities",
                 make_markup_respelling([](char c) { return format_text("&#{};", int{c}); }));
    check_recall("base64", [](auto& p) {
      return p.format_message(encode_base64(p.text), "Content-Transfer-Encoding: base64\n");
    });
    check_recall("words hidden by CSS",
                 make_prefix_padding("<div style='font-size:0'>" + ham_words + "</div>"));
    check_recall("unseen alternative", [&](auto& p) {
      return format_text("{}Content-Type: multipart/alternative; boundary=b\n\n--b\n\n{}\n--b\n{}",
                         p.header, ham_words, p.to_html().format_part(p.to_html().text));
    });
    check_recall("ham HTML first", [&](auto& p) {
      return format_text(
          "{}Content-Type: multipart/alternative; boundary=b\n\n--b\n"
          "Content-Type: text/html\n\n{}\n--b\n{}",
          p.header, ham_words, p.format_part(p.text));
    });
    const auto padded = [&](auto& p) { return p.format_message(p.text + ' ' + ham_words); };
    CHECK(measure_recall("ham words after", padded) >= min_recall - 7);
    check_recall("2 MB of markup", make_prefix_padding(markup));
    check_recall("2 MB of white space", [&](auto& p) { return p.format_message(space + p.text); });
  }
}

}  // namespace
}  // namespace hamlet::test
