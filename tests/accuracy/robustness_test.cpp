#include <algorithm>
#include <random>
#include <set>

#include <doctest/doctest.h>

#include "classifier/text/format.hpp"
#include "classifier/tokens/tokenizer.hpp"
#include "server/service/evaluation.hpp"
#include "tests/accuracy/experiment.hpp"

namespace hamlet::test {
namespace {

/// All of label `majority`, and a twentieth as many of the other label.
std::vector<Example> make_imbalanced(std::span<const Example> examples, Label majority) {
  auto minority_count = std::ranges::count(examples, majority, &Example::label) / 20;
  std::vector<Example> kept;
  std::ranges::copy_if(examples, std::back_inserter(kept), [&](const Example& example) {
    return example.label == majority || minority_count-- > 0;
  });
  return kept;
}

std::vector<Example> flip_labels(std::span<const Example> examples, unsigned percent) {
  std::mt19937 random(1);
  std::vector<Example> changed(examples.begin(), examples.end());
  for (Example& example : changed) {
    if (random() % 100 < percent) example.label = get_opposite(example.label);
  }
  return changed;
}

TEST_CASE("accuracy: probabilities are calibrated" * doctest::skip(!get_corpora_directory())) {
  for (const Corpus& corpus : get_public_corpora()) {
    const Evaluation result =
        Site(corpus.get_first_half()).evaluate_examples(corpus.get_second_half());
    print_text(stdout, "{:13} calibration error {:.4f}, FP {:.2f}%, FN {:.1f}%\n", corpus.name,
               result.calibration_error, 100 * result.false_positive_rate.share,
               100 * result.false_negative_rate.share);
    CHECK(result.calibration_error <= 0.02);
    CHECK(result.false_negative_rate.share <= 0.2);
  }
}

TEST_CASE("accuracy: poor training data causes few false positives" *
          doctest::skip(!get_corpora_directory())) {
  for (const Corpus& corpus : get_public_corpora()) {
    const auto measure = [&](std::string_view how, const Examples& training, double max_fn_rate,
                             double max_fp_rate = 0.005) {
      Site site(training);
      const Evaluation result = site.evaluate_examples(corpus.get_second_half());
      print_text(stdout, "{:13} {:16} FP {:.2f}%, FN {:.1f}% {}\n", corpus.name, how,
                 100 * result.false_positive_rate.share, 100 * result.false_negative_rate.share,
                 site.get_warning_kinds());
      CHECK(result.false_positive_rate.share <= max_fp_rate);
      CHECK(result.false_negative_rate.share <= max_fn_rate);
      return site.get_warning_kinds();
    };
    CHECK(measure("20 ham a spam", make_imbalanced(corpus.get_first_half(), Label::ham), 0.85) !=
          "");
    CHECK(measure("20 spam a ham", make_imbalanced(corpus.get_first_half(), Label::spam), 0.92) !=
          "");
    CHECK(measure("3% wrong labels", flip_labels(corpus.get_first_half(), 3), 0.35, 0.007) ==
          "labels_in_doubt");
    CHECK(measure("30% wrong labels", flip_labels(corpus.get_first_half(), 30), 1) ==
          "labels_in_doubt");
  }
}

TEST_CASE("accuracy: wrong labels lead the mislabel candidates" *
          doctest::skip(!get_corpora_directory())) {
  for (const Corpus& corpus : get_public_corpora()) {
    std::set<Digest> truly_spam;
    for (const auto& [label, mail] : corpus.all) {
      if (label == Label::spam) truly_spam.insert(tokenize_message(mail, 0).id);
    }
    Site site(flip_labels(corpus.all, 1));
    const auto is_wrong = [&](const auto& message) {
      return truly_spam.contains(message.id) != (message.label == Label::spam);
    };
    const auto wrong = std::ranges::count_if(
        site.store.models.read_samples(shared_model, &storage::SampleTable::list_samples),
        is_wrong);
    const auto found = std::ranges::count_if(
        service::evaluate_model(site.store, {}, {}).likely_mislabelled, is_wrong);
    print_text(stdout, "{:13} {} of {} wrong labels in the top 2%\n", corpus.name, found, wrong);
    CHECK(100 * found >= 95 * wrong);
  }
}

}  // namespace
}  // namespace hamlet::test
