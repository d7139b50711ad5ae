#pragma once

#include <algorithm>
#include <array>
#include <random>
#include <string>
#include <string_view>

#include "classifier/label.hpp"
#include "classifier/text/format.hpp"

namespace hamlet::test {

/// Generates mail whose labels share most of their vocabulary, so that no score saturates.
class MailGenerator {
 public:
  explicit MailGenerator(unsigned seed = 1) : random_(seed) {}

  std::string generate_message(Label label, std::string_view domain = "example.org") {
    const int serial = message_counts_[label]++;
    const std::size_t sender = draw_index(label, 30);
    const std::string subject = generate_text(label, 4);
    const std::string body = generate_body(label, serial % 5);
    return format_text(
        "Received: from host{0}.example.net by mx.example.org; Mon, 4 Jan 2027 09:00:00 +0000\n"
        "From: User {0} <user{0}@example.net>\nTo: ann@{5}\nSubject: {1}\n"
        "Date: Mon, 4 Jan 2027 09:00:00 +0000\nMessage-ID: <{2}.{3}@example.net>\n{4}\n",
        sender, subject, get_name(label), serial, body, domain);
  }

  std::string generate_mbox(Label label, int message_count) {
    std::string mbox;
    while (message_count-- > 0) {
      mbox += "From user@example.net Mon Jan  4 09:00:00 2027\n" + generate_message(label) + '\n';
    }
    return mbox;
  }

 private:
  /// Low indexes are likelier in ham, and high ones in spam.
  std::size_t draw_index(Label label, std::size_t count) {
    const std::size_t first = random_() % count;
    const std::size_t second = random_() % count;
    return label == Label::ham ? std::min(first, second) : std::max(first, second);
  }

  std::string generate_text(Label label, int word_count) {
    std::string text;
    while (word_count-- > 0) {
      const std::size_t index = draw_index(label, 676);
      append_text(text, "w{:c}{:c} ", 'a' + index / 26, 'a' + index % 26);
    }
    return text;
  }

  std::string generate_japanese_text(Label label) {
    constexpr std::array words{"会議", "資料", "予定", "確認", "お知らせ", "無料", "当選", "限定"};
    std::string text;
    for (int i = 0; i < 12; ++i) text += words.at(draw_index(label, words.size()));
    return text;
  }

  std::string generate_body(Label label, int layout) {
    const std::string text = generate_text(label, 30);
    const std::string other_text = generate_text(get_opposite(label), 10);
    switch (layout) {
      case 0:
        return '\n' + text;
      case 1:
        return "Content-Type: text/plain; charset=utf-8\n\n" + generate_japanese_text(label);
      case 2:
        return format_text(
            "Content-Type: text/html\n\n<p>{}<a href='https://site{}.example/go'>FREE</a>"
            "<div style='display: none'>{}</div>",
            text, draw_index(label, 8), other_text);
      case 3:
        return format_text(
            "Content-Type: multipart/alternative; boundary=b\n\n--b\nContent-Type: text/html\n\n"
            "<p>{}\n--b\nContent-Type: text/plain\n\n{}\n--b--",
            text, other_text);
      default:
        return '\n' + text + generate_text(Label::ham, 300);
    }
  }

  std::minstd_rand random_;
  PerLabel<int> message_counts_;
};

}  // namespace hamlet::test
