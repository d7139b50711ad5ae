#include <algorithm>
#include <ranges>
#include <tuple>

#include "tests/storage/fixture.hpp"

namespace hamlet::test {
namespace {

/// Returns the training's id, or 0 if it changed nothing.
std::int64_t write_training(Store& store, std::vector<Mutation> mutations,
                            const std::string& user = "ann") {
  return store.models
      .write_batch({"shared", std::move(mutations), TrainingRecord{{"test", user, "in.mbox"}}})
      .training_id;
}

Mutation make_correction(int number, Label label) {
  Sample sample = make_sample(number, label);
  sample.source = LabelSource::correction;
  return PutSample{sample};
}

/// Keeps every change, and computes the samples by replaying those that were not undone.
class ReferenceModel {
 public:
  std::map<Digest, Sample> compute_samples() const {
    std::map<Digest, Sample> samples;
    for (const auto& [training_id, id, sample, is_pseudo] : changes_) {
      const auto old = samples.find(id);
      if (is_pseudo && old != samples.end() && get_user_label(&old->second)) continue;
      samples.erase(id);
      if (sample) (samples[id] = *sample).training_id = training_id;
    }
    return samples;
  }

  /// Returns whether `mutations` changed anything.
  bool apply_training(std::int64_t id, const std::string& user,
                      const std::vector<Mutation>& mutations) {
    const std::size_t old_size = changes_.size();
    training_id_ = id;
    users_[id] = user;
    for (const Mutation& mutation : mutations) {
      samples_ = compute_samples();
      std::visit([this](const auto& alternative) { this->apply_mutation(alternative); }, mutation);
    }
    return changes_.size() > old_size;
  }

  void undo_training(std::int64_t id) {
    std::erase_if(changes_, [&](const Change& change) { return change.training_id == id; });
  }

 private:
  struct Change {
    std::int64_t training_id;
    Digest id;
    std::optional<Sample> sample;
    bool is_pseudo;
  };

  const Sample* find_sample(const Digest& id) const {
    return samples_.contains(id) ? &samples_.at(id) : nullptr;
  }

  void delete_pseudo_labels(const std::function<bool(const Sample&)>& is_match) {
    for (const auto& [id, sample] : samples_) {
      if (!get_user_label(&sample) && is_match(sample))
        changes_.push_back({training_id_, id, {}, true});
    }
  }

  void set_user_label(const Digest& id, const std::optional<Sample>& sample) {
    const Sample* old = find_sample(id);
    if (sample && get_user_label(old) == sample->label) {
      if (users_[old->training_id] != users_[training_id_])
        changes_.push_back({training_id_, id, *old, false});
      return;
    }
    if (old != nullptr && old->source == LabelSource::correction) {
      delete_pseudo_labels([&](const Sample& child) { return child.parent_id == id; });
    }
    if (old != nullptr || sample) changes_.push_back({training_id_, id, sample, false});
  }

  void apply_mutation(const PutSample& put) {
    delete_pseudo_labels([&](const Sample& other) {
      return other.id != put.sample.id && other.message_id == put.sample.message_id;
    });
    samples_ = compute_samples();
    set_user_label(put.sample.id, put.sample);
  }
  void apply_mutation(const RelabelSample& relabel) {
    if (!samples_.contains(relabel.id)) return;
    Sample sample = samples_.at(relabel.id);
    sample.label = relabel.label;
    sample.source = LabelSource::user;
    sample.parent_id.reset();
    set_user_label(relabel.id, sample);
  }
  void apply_mutation(const DeleteSample& deletion) { set_user_label(deletion.id, {}); }
  void apply_mutation(const AddPseudoLabel& addition) {
    const Sample& sample = addition.sample;
    if (!samples_.contains(sample.id)) changes_.push_back({training_id_, sample.id, sample, true});
  }
  void apply_mutation(const DeletePseudoLabel& deletion) {
    delete_pseudo_labels([&](const Sample& sample) { return sample.id == deletion.id; });
  }
  static void apply_mutation(const RevertSample& /*revert*/) { FAIL("not part of a training"); }

  std::vector<Change> changes_;
  std::map<std::int64_t, std::string> users_;  ///< By training id.
  std::map<Digest, Sample> samples_;           ///< Before the current mutation.
  std::int64_t training_id_ = 0;
};

/// Messages 8 and 9 have the Message-IDs of 0 and 1. The number of tokens varies between copies.
std::vector<Mutation> make_random_training(std::mt19937& random) {
  const auto draw_number = [&] { return static_cast<int>(random() % 10); };
  const auto draw_sample = [&](int number, LabelSource source) {
    const Label label = both_labels.at(random() % 2);
    Sample sample = make_sample(number, label, 5 + draw_number());
    sample.message_id = std::to_string(number % 8);
    sample.source = source;
    return sample;
  };
  std::vector<Mutation> mutations;
  for (auto count = 1 + random() % 3; count > 0; --count) {
    const int number = draw_number();
    switch (random() % 7) {
      case 0:
        mutations.emplace_back(PutSample{draw_sample(number, LabelSource::user)});
        break;
      case 1:
        mutations.push_back(make_relabel(number, both_labels.at(random() % 2)));
        break;
      case 2:
        mutations.emplace_back(DeletePseudoLabel{make_id(number)});
        break;
      case 3:
        mutations.emplace_back(PutSample{draw_sample(number, LabelSource::correction)});
        for (int i = 0; i < 3; ++i) {
          Sample child = draw_sample(draw_number(), LabelSource::pseudo);
          child.parent_id = make_id(number);
          mutations.emplace_back(AddPseudoLabel{child});
        }
        break;
      default:
        mutations.push_back(make_delete(number));
    }
  }
  return mutations;
}

using SampleFields =
    std::tuple<Label, LabelSource, std::optional<Digest>, std::vector<Token>, std::int64_t>;

SampleFields get_fields(const Sample& sample) {
  return {sample.label, sample.source, sample.parent_id, sample.tokens, sample.training_id};
}

std::map<Digest, SampleFields> read_fields(Store& store) {
  std::map<Digest, SampleFields> fields;
  store.models.for_each_sample(shared_model, [&](const Sample& sample, const ModelView&) {
    fields[sample.id] = get_fields(sample);
  });
  return fields;
}

void undo_random_trainings(Store& store, ReferenceModel& reference, std::vector<std::int64_t>& ids,
                           std::mt19937& random) {
  std::set<std::int64_t> chosen;
  for (auto count = 1 + random() % 2; count > 0 && !ids.empty(); --count) {
    const std::int64_t id = ids[random() % ids.size()];
    std::erase(ids, id);
    chosen.insert(id);
    reference.undo_training(id);
  }
  const auto before = read_fields(store);
  const std::vector<Outcome> expected = undo_trainings(store, chosen, true);
  REQUIRE((read_fields(store) == before));
  REQUIRE(undo_trainings(store, chosen) == expected);
  REQUIRE(undo_trainings(store, chosen).empty());
}

TEST_CASE("undo: samples match a reference model after any trainings and undos") {
  const TestDatabase database;
  const auto store = database.open_store();
  std::mt19937 random(15);
  ReferenceModel reference;
  std::vector<std::int64_t> ids;
  for (int step = 0; step < 500; ++step) {
    CAPTURE(step);
    if (ids.empty() || random() % 4 != 0) {
      const std::vector<Mutation> mutations = make_random_training(random);
      const std::string user = random() % 2 == 0 ? "ann" : "bob";
      const std::int64_t id = write_training(*store, mutations, user);
      REQUIRE(reference.apply_training(id, user, mutations) == (id != 0));
      if (id != 0) ids.push_back(id);
    } else {
      undo_random_trainings(*store, reference, ids, random);
    }
    if (step % 40 == 0) store->checkpointer.compact_model(shared_model);
    std::map<Digest, SampleFields> expected;
    for (const auto& [id, sample] : reference.compute_samples()) expected[id] = get_fields(sample);
    REQUIRE((read_fields(*store) == expected));
  }
  CHECK(is_consistent(*store));
  undo_trainings(*store, {ids.begin(), ids.end()});
  CHECK(store->models.find_summary(shared_model)->totals == Totals{});
  CHECK(database.run_sql("SELECT count(*) FROM versions") == 0);
}

TEST_CASE("undo: reverse order restores each earlier set of samples and counts") {
  const TestDatabase database;
  const auto store = database.open_store();
  std::mt19937 random(22);
  const auto take_snapshot = [&] {
    const ModelView view = store->models.look_up(shared_model, make_tokens(0)).value();
    return std::tuple(read_fields(*store), view.metadata, view.frequencies.totals,
                      view.frequencies.counts);
  };
  std::map<std::int64_t, decltype(take_snapshot())> snapshots;
  for (int step = 0; step < 150; ++step) {
    const auto before = take_snapshot();
    const std::int64_t id =
        write_training(*store, make_random_training(random), step % 2 == 0 ? "ann" : "bob");
    if (id != 0) snapshots[id] = before;
  }
  store->checkpointer.compact_model(shared_model);
  for (const auto& [id, expected] : std::views::reverse(snapshots)) {
    undo_trainings(*store, {id});
    REQUIRE((take_snapshot() == expected));
  }
}

TEST_CASE("undo: a forgotten sample replaces the pseudo-label that took its id") {
  const TestDatabase database;
  const auto store = database.open_store();
  const std::int64_t put = write_training(*store, {make_put(1, Label::spam)});
  const std::int64_t deletion = write_training(*store, {make_delete(1)});
  write_training(*store, {make_correction(2, Label::spam),
                          AddPseudoLabel{make_pseudo_label(1, Label::ham, 2)}});
  CHECK(undo_trainings(*store, {deletion}) == std::vector{Outcome::learned});
  CHECK(store->models.find_user_label(shared_model, make_id(1)) == Label::spam);
  undo_trainings(*store, {put});
  CHECK(read_labels(*store).at(make_id(1)) == Label::ham);
}

TEST_CASE("undo: an evicted pseudo-label is restored") {
  const TestDatabase database;
  const auto store = database.open_store();
  write_training(
      *store, {make_correction(0, Label::spam), AddPseudoLabel{make_pseudo_label(1, Label::ham, 0)},
               AddPseudoLabel{make_pseudo_label(2, Label::ham, 0)}});
  const auto expected = read_fields(*store);
  const std::vector<Sample> oldest =
      store->models.read_samples(shared_model, [](storage::SampleTable& samples) {
        return samples.list_oldest_pseudo_labels(Label::ham, 1);
      });
  CHECK(oldest.at(0).id == make_id(1));
  const std::int64_t eviction = write_training(*store, {DeletePseudoLabel{oldest.at(0).id}});
  CHECK(count_samples(*store) == 2);
  undo_trainings(*store, {eviction});
  CHECK((read_fields(*store) == expected));
}

TEST_CASE("undo: a later report of the same message by another user stays") {
  const TestDatabase database;
  const auto store = database.open_store();
  const std::int64_t first = write_training(*store, {make_put(1, Label::spam)}, "ann");
  CHECK(write_training(*store, {make_put(1, Label::spam)}, "ann") == 0);
  const std::int64_t second = write_training(*store, {make_put(1, Label::spam)}, "bob");
  CHECK(undo_trainings(*store, {first}) == std::vector{Outcome::duplicate});
  CHECK(count_samples(*store) == 1);
  CHECK(undo_trainings(*store, {second}) == std::vector{Outcome::forgotten});
}

TEST_CASE("undo: restores a correction in a copy but nothing that was pruned or expired") {
  const TestDatabase database;
  const auto store = database.open_store();
  const std::string location = "in.mbox message 1";
  Mutation put = make_correction(1, Label::spam);
  std::get<PutSample>(put).sample.location = location;
  const std::int64_t correction =
      write_training(*store, {put, AddPseudoLabel{make_pseudo_label(2, Label::ham, 1)}});
  const std::int64_t deletion = write_training(*store, {make_delete(1)});
  CHECK(list_samples(*store).empty());

  const TestDatabase backup(Backend::sqlite);
  store->database.copy_to(backup.get_location());
  const auto copy = backup.open_store();
  undo_trainings(*copy, {deletion});
  CHECK(copy->models.find_summary(shared_model)->metadata.pseudo_label_counts.ham == 1);
  CHECK(std::ranges::count(list_samples(*copy), location, &Sample::location) == 1);
  undo_trainings(*copy, {correction});
  CHECK(list_samples(*copy).empty());

  undo_trainings(*store, {deletion});
  const std::int64_t relabelling = write_training(*store, {make_relabel(1, Label::ham)});
  write_batch(*store, shared_model, {make_delete(1)});
  undo_trainings(*store, {relabelling});
  CHECK_FALSE(read_labels(*store).contains(make_id(1)));

  write_training(*store, {make_put(3, Label::ham), make_delete(3)});
  database.run_sql("UPDATE trainings SET time = 0");
  database.run_sql("UPDATE versions SET time = 0");
  write_training(*store, {make_put(4, Label::ham)});
  CHECK(database.run_sql("SELECT count(*) FROM trainings") == 1);
  CHECK(database.run_sql("SELECT count(*) FROM versions") == 0);
}

}  // namespace
}  // namespace hamlet::test
