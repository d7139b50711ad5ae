#include <algorithm>

#include "classifier/model/counts.hpp"
#include "tests/storage/fixture.hpp"

namespace hamlet::test {
namespace {

using enum Outcome;
using enum Label;

TEST_CASE("ModelStore: each mutation has an outcome and sees the earlier ones") {
  const TestDatabase database;
  const auto store = database.open_store();
  const std::vector<Mutation> mutations{
      make_relabel(1, ham), make_delete(1),        make_put(1, spam), make_put(1, spam),
      make_put(1, ham),     make_relabel(1, spam), make_delete(1),    make_put(1, ham)};
  const std::vector expected{unknown,    unknown,    learned,   duplicate,
                             relabelled, relabelled, forgotten, learned};
  storage::PreviewState batch_state;
  CHECK(store->models.preview_batch({"shared", mutations}, batch_state).outcomes == expected);
  CHECK(write_batch(*store, shared_model, mutations) == expected);
  for (std::size_t i = 0; i < mutations.size(); ++i) {
    storage::PreviewState state;
    CHECK(store->models.preview_batch({"ann", {mutations[i]}}, state).outcomes ==
          std::vector{expected[i]});
    CHECK(write_batch(*store, "ann", {mutations[i]}).front() == expected[i]);
  }
  CHECK(store->models.find_summary(shared_model)->totals == Totals{{1, 0}, {30, 0}, 30});
  CHECK(store->models.find_summary("ann")->totals == Totals{{1, 0}, {30, 0}, 30});
}

TEST_CASE("ModelStore: PutSample replaces the tokens only when it relabels") {
  const TestDatabase database;
  const auto store = database.open_store();
  write_batch(*store, shared_model, {make_put(1, ham, 10)});
  write_batch(*store, shared_model, {make_put(1, ham, 15)});
  CHECK(store->models.find_summary(shared_model)->totals == Totals{{1, 0}, {10, 0}, 10});
  write_batch(*store, shared_model, {make_put(1, spam, 20)});
  CHECK(store->models.find_summary(shared_model)->totals == Totals{{0, 1}, {0, 20}, 20});
  write_batch(*store, shared_model, {make_delete(1)});
  CHECK(store->models.find_summary(shared_model)->totals == Totals{});
}

TEST_CASE("ModelStore: a sample with arbitrary bytes reads back unchanged") {
  const TestDatabase database;
  const std::string message_id("<'\xff\0@example.org>", 17);
  const auto store = database.open_store();
  write_batch(
      *store, shared_model,
      {PutSample{
          {.id = make_id(1), .label = spam, .message_id = message_id, .tokens = make_tokens(1)}}});
  write_batch(*store, "ann", {make_put(2, ham, 0)});

  int visits = 0;
  store->models.for_each_sample(shared_model, [&](const Sample& sample, const ModelView& view) {
    CHECK(sample.message_id == message_id);
    CHECK(std::ranges::equal(sample.tokens, make_tokens(1)));
    CHECK(view.frequencies.counts == std::vector(30, ClassCounts{0, 1}));
    ++visits;
  });
  CHECK(visits == 1);
  CHECK(read_labels(*store, "ann") == std::map<Digest, Label>{{make_id(2), ham}});
  CHECK(database.open_store()->database.get_seed() == store->database.get_seed());
}

TEST_CASE("ModelStore: cached and reloaded counts equal a recount after any mutations") {
  const TestDatabase database;
  const auto store = database.open_store();
  std::mt19937 random(1);
  std::map<int, std::optional<Label>> labels;
  for (int round = 0; round < 25; ++round) {
    std::vector<Mutation> mutations(1 + random() % 20);
    for (Mutation& mutation : mutations) {
      const int number = static_cast<int>(random() % 60);
      mutation = make_random_mutation(random, number);
      labels[number] = get_put_label(mutation);
    }
    train_corpus(*store, shared_model, mutations);

    Counts recount;
    for (const auto& [number, label] : labels) {
      if (label) recount.add(*label, make_tokens(number));
    }
    const std::vector<Token> tokens = make_tokens(round);
    const Frequencies frequencies = store->models.look_up(shared_model, tokens)->frequencies;
    CHECK(frequencies.totals == recount.get_totals());
    CHECK(frequencies.counts == recount.look_up(tokens).counts);
    CHECK(has_same_view(*store, *database.open_store(), 60));
  }
  CHECK(database.run_sql("SELECT trimmed FROM models") > 0);
}

TEST_CASE("ModelStore: counts equal a recount with corrections and pseudo-labels") {
  const TestDatabase database;
  const auto store = database.open_store();
  std::mt19937 random(4);
  bool had_pseudo_labels = false;
  for (int round = 0; round < 40; ++round) {
    std::vector<Mutation> mutations;
    for (auto count = 1 + random() % 20; count > 0; --count) {
      const int number = static_cast<int>(random() % 200);
      auto* put =
          std::get_if<PutSample>(&mutations.emplace_back(make_random_mutation(random, number)));
      if (put == nullptr) continue;
      put->sample.source = LabelSource::correction;
      put->sample.domain = 1 + number % 2;
      mutations.emplace_back(
          AddPseudoLabel{make_pseudo_label(200 + static_cast<int>(random() % 50), ham, number)});
    }
    train_corpus(*store, shared_model, mutations);
    had_pseudo_labels |=
        store->models.find_summary(shared_model)->metadata.pseudo_label_counts.ham > 0;
    CHECK(is_consistent(*store));
    CHECK(has_same_view(*store, *database.open_store(), 5));
  }
  CHECK(had_pseudo_labels);

  for (const Sample& sample : list_samples(*store)) {
    if (get_user_label(&sample)) write_batch(*store, shared_model, {DeleteSample{sample.id}});
  }
  CHECK(store->models.find_summary(shared_model)->totals == Totals{});
  store->checkpointer.compact_model(shared_model);
  CHECK(database.run_sql("SELECT count(*) FROM token_sets") == 0);
}

TEST_CASE("ModelStore: PutSample replaces a pseudo-label with the same Message-ID") {
  const TestDatabase database;
  const auto store = database.open_store();
  Sample anonymous = make_pseudo_label(3, ham, 0);
  anonymous.message_id.clear();
  const std::vector<Mutation> additions{AddPseudoLabel{make_pseudo_label(1, ham, 0)},
                                        AddPseudoLabel{anonymous}, make_put(2, ham)};
  // A user label with the same Message-ID stays, and an empty Message-ID matches nothing.
  std::vector<Mutation> reports;
  for (const int number : {1, 2, 3}) {
    Sample report = make_sample(10 + number, spam);
    report.message_id = number == 3 ? "" : make_sample(number, ham).message_id;
    reports.emplace_back(PutSample{report});
  }
  const std::map<Digest, Label> expected{{make_id(2), ham},
                                         {make_id(3), ham},
                                         {make_id(11), spam},
                                         {make_id(12), spam},
                                         {make_id(13), spam}};
  write_batch(*store, shared_model, additions);
  CHECK(write_batch(*store, shared_model, reports) == std::vector(3, learned));
  CHECK(read_labels(*store) == expected);

  reports.insert(reports.begin(), additions.begin(), additions.end());
  storage::PreviewState state;
  CHECK(store->models.preview_batch({"ann", reports}, state).outcomes == std::vector(4, learned));
  CHECK(write_batch(*store, "ann", reports) == std::vector(4, learned));
  CHECK(read_labels(*store, "ann") == expected);
  CHECK(is_consistent(*store));
}

TEST_CASE("ModelStore: set_calibration stores the fit of one revision") {
  const TestDatabase database;
  const auto store = database.open_store();
  train_corpus(*store, shared_model, make_corpus(0, 20));
  std::optional<Calibration> result;
  const auto fit = [&](const storage::ModelRow& row, storage::SampleTable& samples,
                       const Counts& counts) {
    CHECK(samples.list_samples().size() == 20);
    CHECK(counts.get_totals() == row.totals);
    return result;
  };
  CHECK_FALSE(store->models.set_calibration("ann", fit));
  CHECK(store->models.set_calibration(shared_model, fit)->calibrated_revision == 0);
  result = Calibration{{0.1, 2}, -0.3, {0.01, 0.2}, 0.5};
  CHECK(store->models.set_calibration(shared_model, fit)->calibrated_revision == 20);
  CHECK(store->models.look_up(shared_model, {})->metadata.calibration == result);
  CHECK(has_same_view(*store, *database.open_store(), 20));
}

TEST_CASE("ModelReader: reads on demand until loading is cheaper") {
  const TestDatabase database;
  const auto writer = database.open_store();
  train_corpus(*writer, shared_model, make_corpus(0, 100, 1500));
  write_batch(*writer, shared_model, {make_delete(0), make_relabel(1, ham), make_put(100, spam)});

  for (const int number : {0, 1, 2, 100, 101}) {
    const auto reader = database.open_store(Residency::on_demand);
    const ModelView read = *reader->models.look_up(shared_model, make_tokens(number));
    const ModelView cached = *writer->models.look_up(shared_model, make_tokens(number));
    CHECK_FALSE(reader->models.is_in_memory(shared_model));
    CHECK(read.frequencies.counts == cached.frequencies.counts);
    CHECK(read.frequencies.totals == cached.frequencies.totals);
    CHECK(read.metadata == cached.metadata);
  }
  const auto reader = database.open_store(Residency::on_demand);
  CHECK(has_same_view(*reader, *writer, 100));
  CHECK(reader->models.is_in_memory(shared_model));
}

TEST_CASE("ModelWriter: a write on demand keeps the totals correct without loading") {
  const TestDatabase database;
  train_corpus(*database.open_store(), shared_model, make_corpus(0, 100, 1500));

  for (const Mutation& mutation :
       {make_put(100, spam), make_delete(0), make_relabel(1, ham), make_delete(100)}) {
    const auto store = database.open_store(Residency::on_demand);
    write_batch(*store, shared_model, {mutation});
    CHECK_FALSE(store->models.is_in_memory(shared_model));
    CHECK(store->models.check_models().front().faults.empty());
    CHECK(has_same_view(*store, *database.open_store(), 101));
    CHECK(store->models.is_in_memory(shared_model));
  }
}

TEST_CASE("ModelStore: counts are independent of order and repetition") {
  const TestDatabase database;
  const TestDatabase other(Backend::sqlite);
  const auto store = database.open_store();
  train_corpus(*store, shared_model, make_corpus(0, 200));

  std::vector<Mutation> shuffled = make_corpus(0, 200);
  std::ranges::shuffle(shuffled, std::mt19937(2));
  train_corpus(*other.open_store(), shared_model, {shuffled.begin(), shuffled.begin() + 70});
  train_corpus(*other.open_store(), shared_model, shuffled);
  CHECK(has_same_view(*store, *other.open_store(), 200));
}

TEST_CASE("Checkpointer: a long log triggers a checkpoint unless paused") {
  const TestDatabase database;
  const auto store = database.open_store();
  CorpusWriter corpus_writer(*store, "ann");
  corpus_writer.write_batch(make_corpus(0, 20, max_tail / 20));
  write_batch(*store, "ann", {make_put(20, ham)});
  CHECK(database.run_sql("SELECT max(checkpoint) FROM models") == 0);
  CHECK(database.open_store(Residency::on_demand)->models.list_summaries().front().totals ==
        store->models.find_summary("ann")->totals);

  write_batch(*database.open_store(), "ann", {make_put(21, ham)});
  CHECK(database.run_sql("SELECT max(checkpoint) FROM models") == 22);
}

TEST_CASE("Checkpointer: records the vocabulary size after a large batch") {
  const TestDatabase database;
  const auto store = database.open_store();
  write_batch(*store, shared_model, make_corpus(0, 3, 50'000));
  CHECK(database.run_sql("SELECT vocabulary FROM models") ==
        store->models.find_summary(shared_model)->totals.vocabulary);
}

TEST_CASE("word_counts: shows the token counts") {
  const TestDatabase database;
  std::vector<Mutation> mutations = make_corpus(0, 41);
  for (Mutation& mutation : mutations)
    std::get<PutSample>(mutation).sample.tokens.push_back(0xfedcba9876543210);
  const auto store = database.open_store();
  train_corpus(*store, shared_model, mutations);

  CHECK(database.run_sql("SELECT count(*) FROM word_counts WHERE model = 'shared'") ==
        store->models.find_summary(shared_model)->totals.vocabulary);
  CHECK(database.run_sql("SELECT ham FROM word_counts WHERE token = 'fedcba9876543210'") == 21);
  CHECK(database.run_sql("SELECT spam FROM word_counts WHERE token = 'fedcba9876543210'") == 20);
}

TEST_CASE("word_counts: stays current for a small model with single writes") {
  const TestDatabase database;
  const auto store = database.open_store();
  for (int number = 0; number < 20; ++number) {
    write_batch(*store, shared_model, {make_put(number, ham)});
    CHECK(2 * database.run_sql("SELECT count(*) FROM word_counts") >=
          store->models.find_summary(shared_model)->totals.vocabulary);
  }
}

TEST_CASE("Store: only a put creates a model and drop_model deletes all its rows") {
  const TestDatabase database;
  const auto store = database.open_store(Residency::following);
  CHECK(store->models.is_in_memory("ann"));
  CHECK_FALSE(store->models.look_up("ann", make_tokens(1)));
  write_batch(*store, "ann", {make_delete(1), make_relabel(2, ham)});
  CHECK(store->models.list_summaries().size() == 1);

  train_corpus(*store, "ann", make_corpus(0, 20));
  write_batch(*store, "ann", {make_delete(1)});
  CHECK(count_samples(*store, "ann") == 19);
  CHECK(count_samples(*store) == 0);

  CHECK(store->drop_model("ann"));
  CHECK_FALSE(store->drop_model("ann"));
  CHECK_FALSE(store->drop_model(shared_model));
  CHECK_FALSE(store->models.find_summary("ann"));
  for (const std::string table : {"messages", "token_sets", "log", "pages"}) {
    CHECK(database.run_sql("SELECT count(*) FROM " + table) == 0);
  }
}

TEST_CASE("ModelCache: evicts the least recently used model") {
  const TestDatabase database;
  Counts one;
  one.add(ham, make_tokens(0));
  Store store(
      {database.get_location(), true, Residency::following, one.get_memory_bytes() * 5 / 2});
  write_batch(store, "ann", {make_put(0, ham)});
  write_batch(store, "bob", {make_put(0, ham)});
  store.models.look_up("ann", {});
  write_batch(store, "cy", {make_put(0, ham)});

  CHECK(store.models.is_in_memory("ann"));
  CHECK(store.models.is_in_memory("cy"));
  CHECK_FALSE(store.models.is_in_memory("bob"));
  CHECK(store.models.look_up("bob", make_tokens(0))->frequencies.totals == one.get_totals());
  CHECK(store.models.is_in_memory("bob"));
}

}  // namespace
}  // namespace hamlet::test
