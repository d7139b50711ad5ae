#include <deque>
#include <random>

#include <doctest/doctest.h>

#include "classifier/text/format.hpp"
#include "tests/accuracy/experiment.hpp"

namespace hamlet::test {
namespace {

struct Scenario {
  std::string_view name;
  PerLabel<int> initial_counts;
  PerLabel<double> report_rates;  ///< Of the errors on each label.
  std::size_t delay;              ///< Messages that arrive before a report does.
  double max_fn_percent;          ///< In per cent, as is the next.
  double max_fp_percent;
};

constexpr Scenario diligent{"diligent", {50, 50}, {1, 1}, 0, 9, 0.25};

/// Trains on the first messages, delivers the rest, and trains on the errors that users report.
std::vector<Trial> simulate_feedback(Site& site, std::span<const Example> mail,
                                     const Scenario& scenario,
                                     std::string_view model = shared_model) {
  PerLabel<int> remaining_counts = scenario.initial_counts;
  std::vector<const Example*> traffic;
  for (const Example& example : mail) {
    if (remaining_counts[example.label]-- > 0) {
      site.train_message(example);
    } else {
      traffic.push_back(&example);
    }
  }
  std::mt19937 random(1);
  std::deque<std::size_t> reports;
  std::vector<Trial> trials;
  for (std::size_t now = 0; now < traffic.size(); ++now) {
    const Label label = traffic[now]->label;
    const Verdict verdict =
        trials.emplace_back(label, 0, site.deliver_message(*traffic[now], model)).verdict;
    const bool would_report = std::bernoulli_distribution(scenario.report_rates[label])(random);
    if (would_report && (verdict == Verdict::spam) != (label == Label::spam))
      reports.push_back(now);
    for (; !reports.empty() && reports.front() + scenario.delay <= now; reports.pop_front()) {
      site.train_message(*traffic[reports.front()], model);
    }
  }
  return trials;
}

double get_fn_percent(std::span<const Trial> trials) {
  return 100 * evaluate(trials, default_prior).false_negative_rate.share;
}

double get_fp_percent(std::span<const Trial> trials) {
  return 100 * evaluate(trials, default_prior).false_positive_rate.share;
}

TEST_CASE("accuracy: corrections lower the false negative rate" *
          doctest::skip(!get_corpora_directory())) {
  for (const Scenario& scenario : {diligent, Scenario{"lazy", {50, 50}, {0.5, 0.3}, 50, 16, 0.3},
                                   Scenario{"little ham", {25, 250}, {0.5, 0.3}, 50, 17, 0.25},
                                   Scenario{"little spam", {250, 25}, {0.5, 0.3}, 50, 16, 0.25},
                                   Scenario{"silent", {200, 200}, {0, 0}, 0, 29, 0.4}}) {
    double fn_percent = 0;
    std::vector<Trial> all;
    print_text(stdout, "{:12}", scenario.name);
    for (const Corpus& corpus : get_public_corpora()) {
      Site site;
      const std::vector<Trial> trials = simulate_feedback(site, corpus.all, scenario);
      fn_percent += get_fn_percent(trials) / static_cast<double>(get_public_corpora().size());
      all.insert(all.end(), trials.begin(), trials.end());
      print_text(stdout, "{:5.1f}%", get_fn_percent(trials));
      CHECK(site.get_warning_kinds() == "");
    }
    print_text(stdout, " FN {:.1f}%, FP {:.2f}%\n", fn_percent, get_fp_percent(all));
    CHECK(fn_percent <= scenario.max_fn_percent);
    CHECK(get_fp_percent(all) <= scenario.max_fp_percent);
  }
}

TEST_CASE("accuracy: corrections help a user's own model" *
          doctest::skip(!get_corpora_directory())) {
  for (const Corpus& corpus : get_public_corpora()) {
    Site site;
    const std::vector<Trial> trials = simulate_feedback(site, corpus.all, diligent, "ann");
    const double by_shared =
        100 * site.evaluate_examples(corpus.get_second_half()).false_negative_rate.share;
    print_text(stdout, "{:13} FN {:.1f}%, FP {:.2f}%; by the shared model, FN {:.1f}%\n",
               corpus.name, get_fn_percent(trials), get_fp_percent(trials), by_shared);
    CHECK(get_fn_percent(trials) <= 0.55 * by_shared);
    CHECK(get_fp_percent(trials) <= 1);
  }
}

TEST_CASE("accuracy: corrections help with no server" * doctest::skip(!get_corpora_directory())) {
  for (const Corpus& corpus : get_public_corpora()) {
    Site site(corpus.get_first_half().first(150), Residency::on_demand);
    const auto later = std::span(corpus.all).last(1000);
    const Evaluation before = site.evaluate_examples(later);
    deliver_with_reports(site, std::span(corpus.all).subspan(150, 2000));
    const Evaluation after = site.evaluate_examples(later);
    print_text(stdout, "{:13} FN {:.0f}% before and {:.0f}% after, FP {:.2f}%\n", corpus.name,
               100 * before.false_negative_rate.share, 100 * after.false_negative_rate.share,
               100 * after.false_positive_rate.share);
    CHECK(after.false_negative_rate.share <= std::min(0.2, 0.7 * before.false_negative_rate.share));
    CHECK(after.false_positive_rate.share <= 0.0075);
  }
}

/// Spam followed by the text of a ham. If it is caught it may be pseudo-labelled, and if not, users
/// report it: either way, the ham's words are counted as spam.
Example craft_spam(const Example& spam_message, const Example& ham_message, std::size_t ham_bytes) {
  const std::size_t body = std::min(ham_message.mail.find("\n\n"), ham_message.mail.size());
  return {Label::spam, spam_message.mail + ham_message.mail.substr(body, ham_bytes)};
}

TEST_CASE("accuracy: crafted spam cannot poison the model against ham" *
          doctest::skip(!get_corpora_directory())) {
  for (const Corpus& corpus : get_public_corpora()) {
    const Examples spam = select_label(Label::spam, corpus.get_first_half());
    Examples ham;
    std::mt19937 random(2);
    Examples mail;
    for (const Example& example : corpus.get_first_half()) {
      mail.push_back(example);
      if (example.label == Label::ham) ham.push_back(example);
      if (mail.size() < 500 || random() % 3 != 0) continue;
      const Example& spam_message = spam[random() % spam.size()];
      const Example& ham_message = ham[random() % ham.size()];
      mail.push_back(craft_spam(spam_message, ham_message, std::size_t{50} << random() % 6));
    }
    Site site;
    const double fp_percent = get_fp_percent(simulate_feedback(site, mail, diligent));
    const double later_fp_percent =
        site.measure_spam_percent(select_label(Label::ham, corpus.get_second_half()));
    print_text(stdout, "{:13} FP {:.2f}% during the attack, {:.2f}% after\n", corpus.name,
               fp_percent, later_fp_percent);
    CHECK(fp_percent <= 1.2);
    CHECK(later_fp_percent <= 1);
    CHECK(site.measure_spam_percent(select_label(Label::spam, corpus.get_second_half())) >= 55);
  }
}

TEST_CASE("accuracy: with every message labelled few are ranked wrongly" *
          doctest::skip(!get_corpora_directory())) {
  struct Bounds {
    double roca_error, fn_percent;  ///< In per cent.
    std::int64_t fp_count;
  };
  constexpr std::array<Bounds, 4> bounds{
      {{0.0333, 8, 6}, {0.125, 15.5, 8}, {0.037, 15, 3}, {0.7, 14, 4}}};
  for (std::size_t i = 0; const Corpus& corpus : get_public_corpora()) {
    Site site;
    std::vector<Trial> trials;
    for (const Example& example : corpus.all) {
      trials.push_back(site.score_message(example));
      site.deliver_message(example);
      site.train_message(example);
    }
    const Evaluation result = evaluate(trials, default_prior);
    print_text(stdout, "{:13} 1-ROCA {:.4f}%, FP {}, FN {:.1f}%\n", corpus.name,
               100 * result.roca_error, result.false_positive_rate.count,
               100 * result.false_negative_rate.share);
    const auto& [roca_error, fn_percent, fp_count] = bounds.at(i++);
    CHECK(100 * result.roca_error <= roca_error);
    CHECK(100 * result.false_negative_rate.share <= fn_percent);
    CHECK(result.false_positive_rate.count <= fp_count);
    CHECK(site.get_warning_kinds() == "");
  }
}

}  // namespace
}  // namespace hamlet::test
