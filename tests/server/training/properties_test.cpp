// The invariants of training, on generated mail.

#include <algorithm>
#include <random>
#include <ranges>

#include <doctest/doctest.h>

#include "server/training/calibration_update.hpp"
#include "tests/support/mail_generator.hpp"
#include "tests/support/site.hpp"

namespace hamlet::test {
namespace {

constexpr std::array seeds{1U, 2U, 3U};

Examples generate_examples(MailGenerator& generator, int count,
                           std::string_view domain = "example.org") {
  Examples examples;
  for (int i = 0; i < count; ++i) {
    const Label label = both_labels.at(i % 2);
    examples.push_back({label, generator.generate_message(label, domain)});
  }
  return examples;
}

/// All that a verdict depends on, as far as `probes` show it.
struct ModelState {
  Totals totals;
  ModelMetadata metadata;
  std::vector<double> scores{};

  bool operator==(const ModelState&) const = default;
};

ModelState capture_state(Site& site, const Examples& probes) {
  const ModelSummary summary = site.get_summary();
  ModelState state{summary.totals, summary.metadata};
  for (const Example& probe : probes) state.scores.push_back(site.score_message(probe).log_odds);
  return state;
}

/// Spam with the text of ham, so that reporting it is a correction.
Example generate_missed_spam(MailGenerator& generator) {
  return {Label::spam, generator.generate_message(Label::ham)};
}

void deliver_examples(Site& site, const Examples& examples) {
  for (const Example& example : examples) site.deliver_message(example);
}

Examples add_random_hops(Examples examples, std::mt19937& random) {
  for (Example& example : examples) {
    example.mail.insert(
        0, format_text("Received: from a(b by mx.site{}.example; 1 Jan {} 09:00 +0000\n",
                       random() % 7, 1990 + random() % 40));
  }
  return examples;
}

TEST_CASE("Trainer: every user-labelled sample counts in any order") {
  for (const unsigned seed : seeds) {
    MailGenerator generator(seed);
    std::mt19937 random(seed);
    Examples examples = generate_examples(generator, 60);
    for (int i = 0; i < 90; ++i) {
      const Label label = i < 70 ? Label::spam : Label::ham;
      examples.push_back(
          {label, generator.generate_message(label, format_text("{}.example", get_name(label)))});
    }
    examples = add_random_hops(examples, random);
    const Examples probes = generate_examples(generator, 10);
    Site site(examples);
    CHECK(site.get_summary().totals.messages == PerLabel<std::int64_t>{50, 100});

    std::ranges::shuffle(examples, random);
    Site reordered;
    for (const auto chunk : std::span(examples) | std::views::chunk(50))
      reordered.upload_corpus(chunk);
    CHECK(capture_state(reordered, probes) == capture_state(site, probes));
  }
}

TEST_CASE("Classifier: a Received field gives tokens and decides nothing else") {
  for (const unsigned seed : seeds) {
    MailGenerator generator(seed);
    std::mt19937 random(seed);
    Examples examples = generate_examples(generator, 80);
    for (auto& [label, mail] : examples) {
      mail.insert(0, format_text("Received: by mx.{}.example; 1 Jan {} 09:00 +0000\n",
                                 get_name(label), label == Label::ham ? 2001 : 2026));
    }
    Site site(examples);
    CHECK(site.get_summary().metadata.calibration.matched_share == 1);
    for (const Example& example : add_random_hops(generate_examples(generator, 30), random)) {
      const service::Classification result = site.classifier.classify(example.mail, {});
      Features features = tokenize_message(example.mail, site.store.database.get_seed());
      const Features tokens_only{.tokens = features.tokens, .alternatives = features.alternatives};
      const service::Classification expected = site.classifier.score_features(tokens_only, {});
      CHECK(result.posterior.log_odds == expected.posterior.log_odds);
      CHECK(result.verdict == expected.verdict);
    }
    CHECK(site.get_warning_kinds() == "");
  }
}

TEST_CASE("Classifier: traffic changes no count and no calibration") {
  for (const unsigned seed : seeds) {
    MailGenerator generator(seed);
    std::mt19937 random(seed);
    const Examples first = generate_examples(generator, 80);
    const Examples second = generate_examples(generator, 20);
    const Examples probes = generate_examples(generator, 10);
    Site idle(first);
    Site busy(first);
    deliver_examples(busy,
                     add_random_hops(generate_examples(generator, 60, "example.com"), random));
    CHECK(capture_state(busy, probes) == capture_state(idle, probes));
    for (Site* site : {&idle, &busy}) site->upload_corpus(second);
    CHECK(capture_state(busy, probes) == capture_state(idle, probes));
  }
}

/// Makes one change of a random kind, and returns its training's id, or 0 if it changed nothing.
std::int64_t train_at_random(Site& site, MailGenerator& generator, std::mt19937& random,
                             Examples& known) {
  const Example& old = known.at(random() % known.size());
  switch (random() % 4) {
    case 0:
      return site.trainer.train_message(old.mail, std::nullopt, {.client = {"http"}})
          .training_id.value_or(0);
    case 1: {
      Examples flipped;
      std::ranges::sample(known, std::back_inserter(flipped), 20, random);
      for (Example& example : flipped) example.label = get_opposite(example.label);
      return site.upload_corpus(flipped);
    }
    default:
      // Forgotten messages are delivered again, so that pseudo-labels take their ids.
      known.append_range(generate_examples(generator, 10));
      deliver_examples(site, {known.end() - 60, known.end()});
      return site.train_message(known.emplace_back(generate_missed_spam(generator)));
  }
}

TEST_CASE("Trainer: undo restores the counts and the pseudo-labels and the calibration") {
  for (const unsigned seed : seeds) {
    MailGenerator generator(seed);
    std::mt19937 random(seed);
    Examples known = generate_examples(generator, 120);
    const Examples probes = generate_examples(generator, 10);
    Site site(known);
    std::vector<std::pair<std::int64_t, ModelState>> steps;
    while (steps.size() < 14) {
      // A single sample can leave the calibration for later, and an undo never does.
      site.store.models.set_calibration(shared_model, training::compute_calibration);
      ModelState before = capture_state(site, probes);
      const std::int64_t id = train_at_random(site, generator, random, known);
      if (id == 0) continue;
      steps.emplace_back(id, std::move(before));
    }
    CHECK(std::ranges::any_of(std::views::values(steps), [](const ModelState& state) {
      return state.metadata.pseudo_label_counts.ham > 0;
    }));
    for (const auto& [id, before] : std::views::reverse(steps)) {
      site.trainer.undo_trainings({.id = id}, false);
      CHECK(capture_state(site, probes) == before);
    }
  }
}

TEST_CASE("Trainer: forgetting a correction or undoing one sample restores the scores") {
  for (const unsigned seed : seeds) {
    MailGenerator generator(seed);
    Site site(generate_examples(generator, 300));
    const Examples probes = generate_examples(generator, 10);
    deliver_examples(site, generate_examples(generator, 40));
    const ModelState before = capture_state(site, probes);

    const Example correction = generate_missed_spam(generator);
    site.train_message(correction);
    CHECK(site.get_summary().metadata.pseudo_label_counts.ham > 0);
    site.trainer.train_message(correction.mail, std::nullopt);
    CHECK(capture_state(site, probes) == before);

    site.trainer.undo_trainings({.id = site.upload_corpus(generate_examples(generator, 3))}, false);
    CHECK(capture_state(site, probes) == before);
  }
}

TEST_CASE("Trainer: undoing a report keeps another user's later report of the same message") {
  MailGenerator generator;
  Site site(generate_examples(generator, 40));
  const Example spam = generate_missed_spam(generator);
  const auto report_as = [&](const std::string& user) {
    return site.trainer.train_message(spam.mail, Label::spam, {.client = {"http", user}});
  };
  const std::int64_t first_id = report_as("ann").training_id.value();
  CHECK_FALSE(report_as("ann").training_id);
  const training::TrainingReport second = report_as("bob");
  CHECK(second.duplicates == 1);

  CHECK(site.trainer.undo_trainings({.id = first_id}, false).unchanged == 1);
  CHECK(site.get_summary().metadata.user_label_counts.spam == 21);
  CHECK(site.trainer.undo_trainings({.id = second.training_id}, false).forgotten == 1);
  CHECK(site.get_summary().metadata.user_label_counts.spam == 20);
}

TEST_CASE("Classifier: a model from another site rejects at most 1% of ham and says why") {
  for (const unsigned seed : seeds) {
    MailGenerator generator(seed);
    Site site(generate_examples(generator, 200, "example.com"));
    // The worst case: this site's ham reads like the other's spam.
    int false_positive_count = 0;
    for (int i = 0; i < 1000; ++i) {
      const Example ham{Label::ham, generator.generate_message(Label::spam)};
      false_positive_count += site.deliver_message(ham) == Verdict::spam ? 1 : 0;
    }
    CHECK(false_positive_count <= 10);
    CHECK(site.get_warning_kinds() == "different_places");
  }
}

TEST_CASE("Classifier: a flood to another domain does not stop a model that fits its traffic") {
  MailGenerator generator;
  Site site(generate_examples(generator, 200));
  deliver_examples(site, generate_examples(generator, 60));
  const Examples flood = generate_examples(generator, 600, "example.com");
  const double spam_percent = site.measure_spam_percent(flood);
  deliver_examples(site, flood);
  CHECK(spam_percent > 10);
  CHECK(site.measure_spam_percent(flood) == spam_percent);
  CHECK(site.get_warning_kinds() == "");
}

TEST_CASE("Trainer: calibration estimates the share of wrong labels") {
  for (const int percent : {0, 10, 20}) {
    MailGenerator generator(percent + 1);
    Examples examples = generate_examples(generator, 1000);
    for (int i = 0; i < 5 * percent; ++i)
      examples.at(2 * i).mail = generator.generate_message(Label::spam);
    Site site(examples);
    const PerLabel<double> noise = site.get_summary().metadata.calibration.label_noise;
    CHECK(std::abs(100 * noise.ham - percent) < 2 + 0.2 * percent);
    CHECK(noise.spam < 0.03);
    CHECK(site.get_warning_kinds() == (percent == 0 ? "" : "labels_in_doubt"));
  }
}

}  // namespace
}  // namespace hamlet::test
