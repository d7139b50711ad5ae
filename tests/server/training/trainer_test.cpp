#include "server/training/trainer.hpp"

#include <random>
#include <ranges>
#include <string>

#include <doctest/doctest.h>

#include "classifier/text/format.hpp"
#include "server/service/json.hpp"
#include "tests/support/mail_generator.hpp"
#include "tests/support/site.hpp"

namespace hamlet::training {
namespace {

TEST_CASE(
    "Trainer: a corpus of several batches gives one result on any number of threads and in a dry "
    "run") {
  using enum TrainingReport::Action;
  std::minstd_rand random(3);
  std::string table = "label,text\n";
  for (int row = 0; row < 12'000; ++row) {
    const auto number = random() % 2000;
    table += format_text("{},word{}\n", random() % 2 == 0 ? "spam" : "ham", number);
  }
  const corpus::Source source{.bytes = std::string_view(table)};

  const test::TemporaryDirectory directory;
  std::vector<std::string> reports;
  std::vector<Totals> totals;
  for (const unsigned threads : {1, 3}) {
    Store store({.location = directory / std::to_string(threads), .create = true});
    const Trainer trainer(store, {.threads = threads});
    TrainingReport dry = trainer.train_corpus({&source, 1}, learn, {.dry_run = true});
    dry.dry_run = false;
    CHECK(dry.count_messages() == 12'000);
    const TrainingReport real = trainer.train_corpus({&source, 1}, learn, {});
    dry.warnings = real.warnings;
    reports.push_back(service::to_json(real));
    CHECK(service::to_json(dry) == reports.back());
    totals.push_back(store.models.find_summary(shared_model)->totals);
    CHECK(trainer.train_corpus({&source, 1}, forget, {}).forgotten == dry.learned);
    CHECK(store.models.find_summary(shared_model)->totals == Totals{});
  }
  CHECK(reports[0] == reports[1]);
  CHECK(totals[0] == totals[1]);
}

TEST_CASE("BatchWriter: a training that is abandoned is still calibrated and checkpointed") {
  const test::TemporaryDirectory directory;
  Store store({.location = directory / "hamlet.db", .create = true});
  Maintainer maintainer(store);
  std::int64_t durable_count = 0;
  {
    BatchWriter writer(store, maintainer, {std::string(shared_model)},
                       [&](Outcome /*outcome*/) { ++durable_count; });
    for (int number = 0; number < 12'000; ++number) {  // One batch, and part of the next.
      const Features mail = tokenize_message(format_text("word{}", number), 1);
      writer.add_mutation(
          PutSample{{.id = mail.id, .label = both_labels.at(number % 2), .tokens = mail.tokens}});
    }
  }
  const storage::ModelRow row = store.models.find_row(shared_model).value();
  CHECK(durable_count > 0);
  CHECK(row.revision == durable_count);
  CHECK(row.calibrated_revision == durable_count);
  CHECK(row.checkpoint == durable_count);
}

TEST_CASE("Trainer: a duplicate replaces a migrated domain only while the labels share none") {
  test::Site site;
  test::MailGenerator generator;
  test::Examples ham;
  test::Examples spam;
  WriteBatch migrated{std::string(shared_model)};
  for (int i = 0; i < 20; ++i) {
    ham.push_back({Label::ham, generator.generate_message(Label::ham)});
    spam.push_back({Label::spam, generator.generate_message(Label::spam)});
  }
  SUBCASE("the old samples have one label") { site.upload_corpus(std::exchange(spam, {})); }
  SUBCASE("the old samples have both") {}
  for (const auto& [label, mail] : std::array{ham, spam} | std::views::join) {
    const Features features = tokenize_message(mail, site.store.database.get_seed());
    migrated.mutations.emplace_back(
        PutSample{{.id = features.id, .label = label, .domain = 7, .tokens = features.tokens}});
  }
  site.store.models.write_batch(migrated);
  site.trainer.maintain_models();
  CHECK(site.get_summary().metadata.can_classify() == !spam.empty());
  site.upload_corpus(ham);
  CHECK(site.get_summary().metadata.can_classify());
}

}  // namespace
}  // namespace hamlet::training
