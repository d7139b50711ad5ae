#include <algorithm>
#include <cmath>
#include <map>

#include <doctest/doctest.h>

#include "classifier/mail/header.hpp"
#include "classifier/text/format.hpp"
#include "tests/accuracy/experiment.hpp"

namespace hamlet::test {
namespace {

enum class Kind : std::uint8_t { newsletter, mailing_list, spammer };

using Series = std::vector<Example>;

/// The mail of each sender of one kind. A newsletter is ham that offers to unsubscribe.
std::map<std::string, Series> group_by_sender(Kind kind, std::span<const Example> examples) {
  std::map<std::string, Series> series;
  for (const Example& example : examples) {
    LimitsReached limits;
    const Entity mail = parse_entity(strip_envelope(example.mail), limits);
    const std::string list =
        std::string(mail.get_field("list-id")).append(mail.get_field("mailing-list"));
    if ((example.label == Label::spam) != (kind == Kind::spammer)) continue;
    if (list.empty() == (kind == Kind::mailing_list)) continue;
    if (kind == Kind::newsletter && !mail.body.contains("nsubscribe")) continue;
    series[list.empty() ? std::string(mail.get_field("from")) : list].push_back(example);
  }
  return series;
}

/// For each two messages of a sender, a new user labels the first against the
/// corpus's label. Returns the share of users whose last message then gets that label.
double measure_override_rate(Site& site, Kind kind) {
  constexpr std::size_t users_per_sender = 3;
  const Label reported_label = kind == Kind::spammer ? Label::ham : Label::spam;
  int user_count = 0;
  int overridden_count = 0;
  for (auto& [sender, series] : group_by_sender(kind, get_public_corpora()[0].get_second_half())) {
    for (Example& example : series) example.label = reported_label;
    for (std::size_t first = 0; first < users_per_sender && first + 1 < series.size(); ++first) {
      site.train_message(series[first], "user");
      const Verdict verdict = site.score_message(series[first + 1], "user").verdict;
      overridden_count += (verdict == Verdict::spam) == (reported_label == Label::spam) ? 1 : 0;
      ++user_count;
      site.store.drop_model("user");
    }
  }
  print_text(stdout, "{} of {}\n", overridden_count, user_count);
  return static_cast<double>(overridden_count) / user_count;
}

TEST_CASE("accuracy: a sender's next message follows the user's label" *
          doctest::skip(!get_corpora_directory())) {
  Site site(get_public_corpora()[0].get_first_half());
  print_text(stdout, "newsletters reported as spam: ");
  CHECK(measure_override_rate(site, Kind::newsletter) >= 0.75);
  print_text(stdout, "bulk senders rescued: ");
  CHECK(measure_override_rate(site, Kind::spammer) >= 0.75);
  print_text(stdout, "discussion lists reported as spam: ");
  CHECK(measure_override_rate(site, Kind::mailing_list) >= 0.9);
}

TEST_CASE("accuracy: one label in a user's model shifts no other sender's mail" *
          doctest::skip(!get_corpora_directory())) {
  const Corpus& corpus = get_public_corpora()[0];
  Site site(corpus.get_first_half());
  double max_shift = 0;
  for (const Label label : both_labels) {
    const Examples reported = select_label(label, corpus.get_second_half());
    const Examples others = select_label(get_opposite(label), std::span(corpus.all).last(600));
    const double before = site.measure_spam_percent(others);
    for (const Example& example : std::span(reported).first(30)) {
      site.train_message(example, "user");
      max_shift = std::max(max_shift, std::abs(site.measure_spam_percent(others, "user") - before));
      site.store.drop_model("user");
    }
  }
  print_text(stdout, "one label shifts {:.1f} points of the other label at worst\n", max_shift);
  CHECK(max_shift <= 5);
}

TEST_CASE("accuracy: a user who reports only spam keeps their ham" *
          doctest::skip(!get_corpora_directory())) {
  const Corpus& corpus = get_public_corpora()[0];
  Site site(corpus.get_first_half());
  PerLabel<Series> later;
  for (const Example& example : corpus.get_second_half()) later[example.label].push_back(example);
  site.upload_corpus(std::span(later.spam).first(50), "user");
  const auto fp_count = std::ranges::count_if(later.ham, [&](const Example& ham) {
    return site.score_message(ham, "user").verdict == Verdict::spam;
  });
  print_text(stdout, "{} of {} false positives after 50 spam reports\n", fp_count,
             later.ham.size());
  CHECK(200 * fp_count <= std::ssize(later.ham));
  CHECK(site.measure_spam_percent(std::span(later.spam).subspan(50), "user") >= 90);
}

}  // namespace
}  // namespace hamlet::test
