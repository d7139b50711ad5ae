#pragma once

#include <csignal>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <doctest/doctest.h>
#include <sys/resource.h>
#include <unistd.h>

#include "storage/store.hpp"
#include "tests/support/files.hpp"

namespace hamlet::test {

/// Returns an empty string if variable `name` is not set.
std::string get_environment(const char* name);

enum class Backend : std::uint8_t { sqlite, postgres };

/// Makes the test case run on SQLite, and again on PostgreSQL if HAMLET_TEST_POSTGRES holds a URL.
/// A test case that calls it can have no subcases of its own.
Backend select_backend();

/// The location of a database: a file in a temporary directory, or a new PostgreSQL schema.
class TestDatabase {
 public:
  explicit TestDatabase(Backend backend = select_backend());
  ~TestDatabase();

  const std::string& get_location() const { return location_; }
  std::unique_ptr<Store> open_store(Residency residency = Residency::loaded) const;

  /// Runs `statement` on a new connection. Returns the first column of its last row.
  std::int64_t run_sql(std::string_view statement) const;

  /// Returns the contents of each file in the directory, by name.
  std::map<std::string, std::string> read_files() const;

 private:
  TemporaryDirectory directory_;
  std::string schema_;
  std::string location_;
};

/// While it lives, no file can be written beyond `bytes`.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(std::uintmax_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &original_);
    const rlimit limit{bytes, original_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &original_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit original_{};
  void (*handler_)(int);
};

/// Root ignores file permissions, so while this lives the effective user is `nobody`.
class UnprivilegedUser {
 public:
  UnprivilegedUser() { REQUIRE(seteuid(original_ == 0 ? 65534 : original_) == 0); }
  ~UnprivilegedUser() { CHECK(seteuid(original_) == 0); }

 private:
  uid_t original_ = geteuid();
};

/// Message `number` is always the same, and has some of its `size` tokens in common with others.
Digest make_id(int number);
std::vector<Token> make_tokens(int number, int size = 30);

Sample make_sample(int number, Label label, int size = 30);
Sample make_pseudo_label(int number, Label label, int parent_number);
Mutation make_put(int number, Label label, int size = 30);
Mutation make_relabel(int number, Label label);
Mutation make_delete(int number);
Mutation make_random_mutation(std::mt19937& random, int number, int size = 30);

/// Puts the messages from `first` up to `end`, the odd ones as spam.
std::vector<Mutation> make_corpus(int first, int end, int size = 30);

/// Returns the label that a PutSample sets, and nullopt for any other mutation.
std::optional<Label> get_put_label(const Mutation& mutation);

/// Checkpointer's limit on the log after a checkpoint, in tokens.
inline constexpr int max_tail = 1'000'000;

/// Writes one batch, and then maintains the model as server/training does after a message.
std::vector<Outcome> write_batch(Store& store, std::string_view model,
                                 std::vector<Mutation> mutations);

/// Writes batches with checkpoints paused, as server/training does for a corpus.
class CorpusWriter {
 public:
  CorpusWriter(Store& store, std::string_view model)
      : store_(store), model_(model), pause_(store.checkpointer.pause_checkpoints(model)) {}
  ~CorpusWriter() { finish(); }

  void write_batch(std::vector<Mutation> mutations, ApplyMode mode = ApplyMode::sync);
  void finish();

 private:
  Store& store_;
  std::string model_;
  std::shared_ptr<const void> pause_;
  storage::WriteResult result_;
  std::size_t mutation_count_ = 0;
};

void train_corpus(Store& store, std::string_view model, std::vector<Mutation> mutations);

/// Undoes trainings of the shared model, as server/training does.
std::vector<Outcome> undo_trainings(Store& store, const std::set<std::int64_t>& ids,
                                    bool dry_run = false);

std::vector<Sample> list_samples(Store& store, std::string_view model = shared_model);

std::map<Digest, Label> read_labels(Store& store, std::string_view model = shared_model);
/// Returns the number in the cached counts, or -1 if there is no such model.
std::int64_t count_samples(Store& store, std::string_view model = shared_model);

/// Whether two stores would score the first `message_count` messages equally.
bool has_same_view(Store& one, Store& other, int message_count,
                   std::string_view model = shared_model);

/// Whether every model's counts equal a recount.
bool is_consistent(Store& store);

/// Returns false if `condition` stays false for 20 seconds.
bool wait_until(const std::function<bool()>& condition);

/// Returns the Error that `action` throws, as "disk_full: ...", or an empty string.
std::string catch_error(const std::function<void()>& action);

}  // namespace hamlet::test
