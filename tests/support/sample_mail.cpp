#include "tests/support/sample_mail.hpp"

#include <array>
#include <random>

#include "classifier/text/format.hpp"

namespace hamlet::test {

std::string make_sample_mail(Label label, int number) {
  static constexpr PerLabel<std::array<const char*, 12>> words{
      .ham = {"meeting", "agenda", "minutes", "review", "patch", "lunch", "thursday", "draft",
              "budget", "thanks", "notes", "release"},
      .spam = {"winner", "casino", "pills", "cheap", "prize", "urgent", "million", "bonus", "click",
               "offer", "loan", "guaranteed"}};
  std::minstd_rand random(number + 1);
  const auto make_phrase = [&](int length) {
    std::string text = words[label][random() % words[label].size()];
    while (--length > 0) text += format_text(" {}", words[label][random() % words[label].size()]);
    return text;
  };
  const std::string subject = make_phrase(3);
  return format_text(
      "From: {0}@example.org\nTo: ann@example.org\nSubject: {2}\n"
      "Message-ID: <{0}.{1}@example.org>\n\n{3}\n",
      label == Label::spam ? "offers" : "bob", number, subject, make_phrase(30));
}

std::string make_sample_mbox(Label label, int count, int first) {
  std::string mbox;
  for (int number = first; number < first + count; ++number) {
    mbox +=
        "From bob@example.org Mon Jan  1 00:00:00 2024\n" + make_sample_mail(label, number) + '\n';
  }
  return mbox;
}

}  // namespace hamlet::test
