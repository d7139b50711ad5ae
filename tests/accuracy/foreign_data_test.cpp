#include <doctest/doctest.h>

#include "classifier/text/format.hpp"
#include "tests/accuracy/experiment.hpp"

namespace hamlet::test {
namespace {

/// As SpamAssassin delivers spam by default.
Examples wrap_in_reports(Examples examples) {
  for (auto& [label, mail] : examples) {
    if (label == Label::ham) continue;
    mail = format_text(
        "Subject: Report\nContent-Type: multipart/mixed; boundary=a-report\n\n--a-report\n\n"
        "This looks like spam.\n--a-report\nContent-Type: message/rfc822; x-spam-type=original\n\n"
        "{}\n--a-report--\n",
        mail);
  }
  return examples;
}

/// Enron's texts, as one server would have received them.
Examples add_site_header(std::span<const Example> texts) {
  Examples examples;
  for (const auto& [label, mail] : texts) {
    examples.push_back({label,
                        "Received: from relay.example.net by mx.example.org with ESMTPS; "
                        "2 Mar 2026 09:10:00 +0000\nTo: ann@example.org\n" +
                            mail});
  }
  return examples;
}

struct SiteResult {
  double recall;  ///< In per cent, as is the next.
  double fp_percent;
  std::string warnings;
};

/// The first 20 messages only let the drift check see the traffic.
SiteResult measure_site(std::string_view name, Site&& site, std::span<const Example> traffic) {
  std::vector<Trial> trials;
  for (const Example& example : traffic)
    trials.push_back({example.label, 0, site.deliver_message(example)});
  const Evaluation evaluation = evaluate(std::span(trials).subspan(20), default_prior);
  SiteResult result{100 - 100 * evaluation.false_negative_rate.share,
                    100 * evaluation.false_positive_rate.share, site.get_warning_kinds()};
  print_text(stdout, "{:36} recall {:.0f}%, FP {:.1f}%  {}\n", name, result.recall,
             result.fp_percent, result.warnings);
  return result;
}

void check_foreign_data(const Examples& local, const Examples& other_site, double min_recall) {
  const Examples trap = read_corpus("spam-2026").all;
  const Examples foreign_ham = read_corpus("newsletters").all;
  const auto trained = std::span(local).first(300);
  const auto traffic = std::span(local).last(1500);
  const SiteResult baseline = measure_site("local mail", Site(trained), traffic);
  CHECK(baseline.recall >= min_recall);
  CHECK(baseline.warnings == "");

  const auto check_recall = [&](std::string_view name, const Examples& samples, double share) {
    const SiteResult result = measure_site(name, Site(samples), traffic);
    CHECK(result.recall >= share * baseline.recall);
    CHECK(result.fp_percent <= baseline.fp_percent + 1);
  };
  check_recall("with a spam trap", concatenate_examples(trained, trap), 0.8);
  check_recall("with foreign ham", concatenate_examples(trained, foreign_ham), 0.7);
  check_recall("with a public corpus", concatenate_examples(trained, other_site), 0.6);
  check_recall("with spam in reports", wrap_in_reports({trained.begin(), trained.end()}), 0.97);

  const auto check_warning = [&](std::string_view name, const Examples& samples) {
    const SiteResult result = measure_site(name, Site(samples), traffic);
    CHECK(result.fp_percent <= 1);
    CHECK(result.warnings.contains("different_places"));
  };
  const Examples local_spam = select_label(Label::spam, trained);
  check_warning("foreign ham, local spam", concatenate_examples(foreign_ham, local_spam));
  check_warning("local ham, a trap's spam",
                concatenate_examples(select_label(Label::ham, trained), trap));
  check_warning("a public corpus alone", other_site);
  check_warning("a public corpus, local spam", concatenate_examples(other_site, local_spam));

  // Reports of spam alone may leave the drift check in force. The warning asks for ham.
  Site corrected(other_site);
  const Evaluation meanwhile = deliver_with_reports(corrected, std::span(local).first(1000));
  print_text(stdout, "FP during the corrections: {:.1f}%\n",
             100 * meanwhile.false_positive_rate.share);
  CHECK(meanwhile.false_positive_rate.share <= 0.015);
  corrected.upload_corpus(select_label(Label::ham, trained));
  const SiteResult result =
      measure_site("a public corpus, reports, local ham", std::move(corrected), traffic);
  CHECK(result.recall >= 60);
  CHECK(result.fp_percent <= 2);
}

TEST_CASE("accuracy: another site's samples never ruin the verdicts" *
          doctest::skip(!get_corpora_directory())) {
  const Examples& old_mail = get_public_corpora()[0].all;
  const Examples new_mail = add_site_header(get_public_corpora()[1].all);
  check_foreign_data(old_mail, new_mail, 80);
  check_foreign_data(new_mail, old_mail, 40);
}

TEST_CASE("accuracy: reports of spam with a gateway's new banner cost no ham" *
          doctest::skip(!get_corpora_directory())) {
  for (const Corpus& corpus : get_public_corpora()) {
    Site site(corpus.get_first_half().first(1000));
    Examples traffic(std::from_range, corpus.get_second_half());
    for (auto& [label, mail] : traffic) {
      mail.insert(std::min(mail.find("\n\n"), mail.size() - 2) + 2,
                  "[EXTERNAL] This message came from outside the organisation. Do not click links "
                  "or open attachments unless you recognise the sender and know it is safe.\n\n");
    }
    const auto later = std::span(traffic).last(1000);
    const Evaluation before = site.evaluate_examples(later);
    int report_count = 0;
    for (auto example = traffic.begin(); report_count < 20 && example != traffic.end(); ++example) {
      const bool is_missed = site.deliver_message(*example) != Verdict::spam;
      if (example->label == Label::ham || !is_missed) continue;
      site.train_message(*example);
      ++report_count;
    }
    const Evaluation after = site.evaluate_examples(later);
    print_text(stdout, "{:13} FP {} before and {} after, of {}; FN {:.0f}% and {:.0f}%\n",
               corpus.name, before.false_positive_rate.count, after.false_positive_rate.count,
               after.false_positive_rate.total, 100 * before.false_negative_rate.share,
               100 * after.false_negative_rate.share);
    CHECK(after.false_positive_rate.share <= before.false_positive_rate.share + 0.005);
    CHECK(after.false_negative_rate.share <= 0.3);
  }
}

}  // namespace
}  // namespace hamlet::test
