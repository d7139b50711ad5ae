#include "tests/storage/fixture.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <utility>

#include "classifier/text/format.hpp"
#include "storage/sql/connection.hpp"

namespace hamlet::test {
namespace {

/// The finaliser of SplitMix64. It maps distinct numbers to distinct numbers.
std::uint64_t mix_bits(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111eb;
  return x ^ (x >> 31U);
}

std::int64_t run_statement(const std::string& location, std::string_view statement) {
  std::int64_t result = 0;
  const auto sql = storage::connect({location, true});
  sql->begin_transaction(storage::Access::write);
  sql->run_query(statement, {}, [&](const storage::Row& row) { result = row.get_integer_at(0); });
  sql->commit();
  return result;
}

void maintain_model(Store& store, const storage::ModelRow& model, std::size_t mutation_count) {
  using Trigger = storage::Checkpointer::Trigger;
  if (model.sequence_number == 0) return;
  catch_error([&] {
    store.checkpointer.checkpoint_if_due(
        model, mutation_count >= 16 ? Trigger::end_of_corpus : Trigger::write);
  });
  store.database.enable_concurrency();
}

}  // namespace

std::string get_environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value == nullptr ? "" : value;
}

Backend select_backend() {
  Backend backend = Backend::sqlite;
  SUBCASE("on SQLite") {}
  if (!get_environment("HAMLET_TEST_POSTGRES").empty()) {
    SUBCASE("on PostgreSQL") { backend = Backend::postgres; }
  }
  return backend;
}

TestDatabase::TestDatabase(Backend backend) : location_(directory_ / "hamlet.db") {
  if (backend == Backend::sqlite) return;
  const std::string url = get_environment("HAMLET_TEST_POSTGRES");
  schema_ = format_text("test_{}", std::random_device()());
  run_statement(url, "CREATE SCHEMA " + schema_);
  location_ = format_text("{0}{1}options=-csearch_path%3D{2}&application_name={2}", url,
                          url.contains('?') ? '&' : '?', schema_);
}

TestDatabase::~TestDatabase() {
  if (schema_.empty()) return;
  CHECK(catch_error([&] { run_sql(format_text("DROP SCHEMA {} CASCADE", schema_)); }).empty());
}

std::unique_ptr<Store> TestDatabase::open_store(Residency residency) const {
  return std::make_unique<Store>(StoreOptions{location_, true, residency});
}

std::int64_t TestDatabase::run_sql(std::string_view statement) const {
  return run_statement(location_, statement);
}

std::map<std::string, std::string> TestDatabase::read_files() const {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(directory_.get_path())) {
    files[entry.path().filename()] = read_file(entry.path());
  }
  return files;
}

Digest make_id(int number) {
  Digest id;
  const std::uint64_t bits = mix_bits(number);
  std::memcpy(id.bytes.data(), &bits, sizeof bits);
  return id;
}

std::vector<Token> make_tokens(int number, int size) {
  std::vector<Token> tokens(size);
  for (std::uint64_t index = 0; index < tokens.size(); ++index) {
    const std::uint64_t choices = 1 + index % 30 * (index % 30);
    tokens[index] = mix_bits(index << 32U | mix_bits(number + index) % choices);
  }
  return tokens;
}

Sample make_sample(int number, Label label, int size) {
  return {.id = make_id(number),
          .label = label,
          .message_id = format_text("<{}@example.org>", number),
          .tokens = make_tokens(number, size)};
}

Sample make_pseudo_label(int number, Label label, int parent_number) {
  Sample sample = make_sample(number, label);
  sample.source = LabelSource::pseudo;
  sample.parent_id = make_id(parent_number);
  return sample;
}

Mutation make_put(int number, Label label, int size) {
  return PutSample{make_sample(number, label, size)};
}

Mutation make_relabel(int number, Label label) { return RelabelSample{make_id(number), label}; }
Mutation make_delete(int number) { return DeleteSample{make_id(number)}; }

Mutation make_random_mutation(std::mt19937& random, int number, int size) {
  const Label label = both_labels.at(random() % 2);
  return random() % 3 == 0 ? make_delete(number) : make_put(number, label, size);
}

std::optional<Label> get_put_label(const Mutation& mutation) {
  const auto* put = std::get_if<PutSample>(&mutation);
  return put ? std::optional(put->sample.label) : std::nullopt;
}

std::vector<Mutation> make_corpus(int first, int end, int size) {
  std::vector<Mutation> mutations;
  for (int i = first; i < end; ++i) mutations.push_back(make_put(i, both_labels.at(i % 2), size));
  return mutations;
}

std::vector<Outcome> write_batch(Store& store, std::string_view model,
                                 std::vector<Mutation> mutations) {
  const storage::WriteResult result =
      store.models.write_batch({std::string(model), std::move(mutations)});
  maintain_model(store, result.model, 1);
  return result.outcomes;
}

void CorpusWriter::write_batch(std::vector<Mutation> mutations, ApplyMode mode) {
  mutation_count_ += mutations.size();
  result_ = store_.models.write_batch({model_, std::move(mutations)}, mode);
}

void CorpusWriter::finish() {
  pause_.reset();
  maintain_model(store_, std::exchange(result_, {}).model, mutation_count_);
}

void train_corpus(Store& store, std::string_view model, std::vector<Mutation> mutations) {
  CorpusWriter(store, model).write_batch(std::move(mutations));
}

std::vector<Outcome> undo_trainings(Store& store, const std::set<std::int64_t>& ids, bool dry_run) {
  const auto shared_ids = std::make_shared<const std::set<std::int64_t>>(ids);
  WriteBatch batch{std::string(shared_model)};
  for (const Digest& id : store.training_log.list_changed_messages(shared_model, ids)) {
    batch.mutations.emplace_back(RevertSample{id, shared_ids});
  }
  storage::PreviewState state;
  if (dry_run) return store.models.preview_batch(batch, state).outcomes;
  const std::vector<Outcome> outcomes =
      write_batch(store, shared_model, std::move(batch.mutations));
  store.training_log.mark_undone(ids);
  return outcomes;
}

std::vector<Sample> list_samples(Store& store, std::string_view model) {
  return store.models.read_samples(model, &storage::SampleTable::list_samples);
}

std::map<Digest, Label> read_labels(Store& store, std::string_view model) {
  std::map<Digest, Label> labels;
  store.models.for_each_sample(
      model, [&](const Sample& sample, const ModelView&) { labels[sample.id] = sample.label; });
  return labels;
}

std::int64_t count_samples(Store& store, std::string_view model) {
  const std::optional<ModelView> view = store.models.look_up(model, {});
  if (!view) return -1;
  return view->frequencies.totals.messages.ham + view->frequencies.totals.messages.spam;
}

bool has_same_view(Store& one, Store& other, int message_count, std::string_view model) {
  for (int number = 0; number < message_count; ++number) {
    const auto a = one.models.look_up(model, make_tokens(number));
    const auto b = other.models.look_up(model, make_tokens(number));
    if (!a || !b || a->metadata != b->metadata || a->frequencies.totals != b->frequencies.totals ||
        a->frequencies.counts != b->frequencies.counts) {
      return false;
    }
  }
  return true;
}

bool is_consistent(Store& store) {
  return std::ranges::all_of(store.models.check_models(),
                             [](const auto& check) { return check.faults.empty(); });
}

bool wait_until(const std::function<bool()>& condition) {
  for (int attempt_count = 0; attempt_count < 2000; ++attempt_count) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

std::string catch_error(const std::function<void()>& action) {
  try {
    action();
    return "";
  } catch (const Error& error) {
    return format_text("{}: {}", get_name(error.get_code()), error.what());
  }
}

}  // namespace hamlet::test
