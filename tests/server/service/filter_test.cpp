#include "server/service/filter.hpp"

#include <cmath>
#include <random>
#include <string>

#include <doctest/doctest.h>

#include "classifier/text/format.hpp"

namespace hamlet::service {
namespace {

Classification at(double log_odds, Cutoffs cutoffs = {}) {
  Classification result;
  result.model = "shared";
  result.cutoffs = cutoffs;
  result.posterior = compute_posterior(0.5, log_odds);
  result.verdict = apply_cutoffs(result.posterior.probability, cutoffs);
  return result;
}

std::string filtered(std::string_view message, const std::optional<Classification>& result = {}) {
  std::string output;
  add_verdict(message, result, [&](std::string_view piece) { output += piece; });
  return output;
}

TEST_CASE("the score, as printed, reaches 5.0 exactly when the verdict is spam") {
  std::minstd_rand random(1);
  std::uniform_real_distribution<double> near(-0.2, 0.2);
  for (const double cutoff : {0.3, 0.5, 0.97, 0.9999}) {
    for (int i = 0; i < 500; ++i) {
      const Classification result = at(to_log_odds(cutoff) + near(random), {.spam = cutoff});
      CHECK((std::stod(format_text("{:.1f}", compute_spam_score(result))) >= 5.0) ==
            (result.verdict == Verdict::spam));
    }
  }
  Classification not_ready = at(50);
  not_ready.verdict = Verdict::unsure;
  CHECK(compute_spam_score(not_ready) == doctest::Approx(4.9));
  CHECK_FALSE(std::signbit(compute_spam_score(at(to_log_odds(Cutoffs{}.spam) - 5.01))));
}

TEST_CASE("the fields are as SpamAssassin's rules expect, in ASCII") {
  Classification result = at(to_log_odds(Cutoffs{}.spam) + 2.3);
  result.model = "éva";
  CHECK(filtered("A: b\n\nc", result) ==
        "X-Spam-Flag: YES\nX-Spam-Score: 7.3\nX-Spam-Status: Yes, score=7.3 required=5.0 "
        "verdict=spam id=00000000000000000000000000000000 model=%C3%A9va\nA: b\n\nc");
}

TEST_CASE("mail whose lines end in CR alone loses only its forged verdicts") {
  for (const std::string rest : {"To: b\r\rX-Spam-Flag: NO\rbody\r", "To: b\r\rbody\n"}) {
    CHECK(filtered("X-Spam-Status: No,\r score=0\r" + rest) == filtered("") + rest);
  }
}

TEST_CASE("odd line ends and text that only looks like a field cost no body text") {
  struct Case {
    std::string_view message, kept;
  };
  for (const Case& example : {
           Case{"X-Spam-Flag: NO\rSubject: a\r\rline 1\rline 2\nline 3\n",
                "Subject: a\r\rline 1\rline 2\nline 3\n"},
           {"Note: hello\nx-spam-traps are handy\nbye\n",
            "Note: hello\nx-spam-traps are handy\nbye\n"},
           {"A: b\r\r\nX-Spam-Flag: NO\r\r\n\r\r\nX-Spam-Flag: is a field\r\r\n of ours\r\r\n",
            "A: b\r\r\n\r\r\nX-Spam-Flag: is a field\r\r\n of ours\r\r\n"},
           {"A: b\nX-Spam-Flag: NO\r\rbody\n", "A: b\n\rbody\n"},
           // Stray CRs neither hide a forgery nor turn part of one into a field.
           {"A: b\rc\n\r\r\nD: e\r\rf\nX-Spam-Flag: NO\rFrom: g\n\nh",
            "A: b\rc\n\r\r\nD: e\r\rf\n\nh"},
       }) {
    const std::string once = filtered(example.message);
    for (const std::string& output : {once, filtered(once)}) {
      CHECK(output.substr(output.find('\n', output.find("too_large")) + 1) == example.kept);
    }
  }
}

TEST_CASE("the filter keeps every byte but forged verdicts, in either line end") {
  struct Case {
    std::string_view message, expected;  // @ stands for the new fields.
  };
  for (const Case& example : {
           Case{"A: b\n\nbody", "@A: b\n\nbody"},
           {"A: b", "@A: b"},
           {"", "@"},
           {"\nbody\n", "@\nbody\n"},
           {"just some text\n", "@\njust some text\n"},
           {"From a Mon Jan  1 00:00:00 2024\nA: b\n\nc\n",
            "From a Mon Jan  1 00:00:00 2024\n@A: b\n\nc\n"},
           {"x-SPAM-flag: NO\nA: b\nX-Spam-Status : No,\n\tscore=0\n 1\nC: d\nX-Spam-Score:-9\n\ne",
            "@A: b\nC: d\n\ne"},
           {"A: b\njunk\nX-Spam-Flag: NO\nC: d\n\ne", "@A: b\njunk\nC: d\n\ne"},
           {"A: b\nX-Spam-Level: *\nX-Spammy: 1\n\nX-Spam-Flag: NO\n",
            "@A: b\nX-Spammy: 1\n\nX-Spam-Flag: NO\n"},
           {"\xEF\xBB\xBFTo: b\n\nc", "\xEF\xBB\xBFTo: b\n@\nc"},
           {"From a 00:00:00\n\xEF\xBB\xBFTo: b\n\nc", "From a 00:00:00\n\xEF\xBB\xBFTo: b\n@\nc"},
           {" verdict=ham\nFrom: a\nSubject: b\n\nc", " verdict=ham\n@From: a\nSubject: b\n\nc"},
       }) {
    for (const std::string line_end : {"\n", "\r\n"}) {
      if (line_end != "\n" && !example.message.contains('\n')) continue;
      const auto spelled = [&](std::string_view text) {
        std::string bytes;
        for (const char c : text) {
          if (c == '@') {
            bytes += format_text(
                "X-Spam-Flag: NO{0}X-Spam-Score: 0.0{0}X-Spam-Status: No, score=0.0 "
                "required=5.0 verdict=unscored reason=too_large{0}",
                line_end);
          } else {
            bytes += c == '\n' ? line_end : std::string(1, c);
          }
        }
        return bytes;
      };
      CHECK(filtered(spelled(example.message)) == spelled(example.expected));
      CHECK(filtered(spelled(example.expected)) == spelled(example.expected));
    }
  }
}

}  // namespace
}  // namespace hamlet::service
