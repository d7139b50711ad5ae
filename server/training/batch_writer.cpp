#include "server/training/batch_writer.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

namespace hamlet::training {
namespace {

/// Large enough that a commit's fixed cost vanishes, small enough that other writers hardly wait.
constexpr std::int64_t max_batch_tokens = 1024 * 1024;
constexpr std::size_t max_batch_size = 10'000;
constexpr std::size_t max_throttled_batch_size = 50;

/// Fewer messages are maintained as single ones are.
constexpr std::int64_t min_corpus_size = 16;

Maintainer::Occasion get_occasion(const Mutation& mutation) {
  using enum Maintainer::Occasion;
  if (std::holds_alternative<PutSample>(mutation)) return samples;
  const bool is_self_training = std::holds_alternative<AddPseudoLabel>(mutation) ||
                                std::holds_alternative<DeletePseudoLabel>(mutation);
  return is_self_training ? pseudo_labels : removal;
}

}  // namespace

BatchWriter::BatchWriter(Store& store, Maintainer& maintainer, Options options,
                         std::function<void(Outcome)> on_outcome)
    : store_(store),
      maintainer_(maintainer),
      options_(std::move(options)),
      on_outcome_(std::move(on_outcome)) {}

BatchWriter::~BatchWriter() {
  if (pending_.valid()) pending_.wait();
  maintain_model();
}

void BatchWriter::set_client(TrainingClient client) {
  training_ = TrainingRecord{std::move(client)};
}

void BatchWriter::add_mutation(Mutation mutation) {
  const bool is_throttled = options_.pace == Pace::throttled;
  if (token_count_ >= max_batch_tokens ||
      mutations_.size() >= (is_throttled ? max_throttled_batch_size : max_batch_size)) {
    if (!checkpoint_pause_ && !options_.dry_run) {
      checkpoint_pause_ = store_.checkpointer.pause_checkpoints(options_.model);
    }
    start_batch(options_.pace == Pace::pipelined ? ApplyMode::async : ApplyMode::sync);
  }
  const Maintainer::Occasion occasion = get_occasion(mutation);
  if (occasion != Maintainer::Occasion::pseudo_labels) ++message_count_;
  occasion_ = message_count_ >= min_corpus_size ? Maintainer::Occasion::corpus
                                                : std::max(occasion_, occasion);
  token_count_ += estimate_token_count(mutation);
  mutations_.push_back(std::move(mutation));
}

std::optional<std::int64_t> BatchWriter::finish() {
  if (!mutations_.empty()) start_batch(ApplyMode::sync);
  maintain_model();
  return training_ && training_->id != 0 ? std::optional(training_->id) : std::nullopt;
}

void BatchWriter::start_batch(ApplyMode mode) {
  collect_outcomes();
  token_count_ = 0;
  WriteBatch batch{options_.model, std::exchange(mutations_, {}), training_};
  if (mode == ApplyMode::async) {
    pending_ = thread_.submit(std::packaged_task<void()>(
        [this, mode, queued = std::move(batch)] mutable { write_batch(std::move(queued), mode); }));
    return;
  }
  write_batch(std::move(batch), mode);
  collect_outcomes();
}

void BatchWriter::write_batch(WriteBatch batch, ApplyMode mode) {
  if (options_.dry_run) {
    result_ = {store_.models.preview_batch(batch, preview_)};
    return;
  }
  const auto start = std::chrono::steady_clock::now();
  result_ = store_.models.write_batch(std::move(batch), mode);
  if (options_.pace == Pace::throttled) {
    std::this_thread::sleep_for(std::chrono::steady_clock::now() - start);
  }
}

void BatchWriter::collect_outcomes() {
  if (pending_.valid()) pending_.get();
  if (training_) training_->id = result_.training_id;
  for (const Outcome outcome : std::exchange(result_.outcomes, {})) on_outcome_(outcome);
}

void BatchWriter::maintain_model() {
  const storage::WriteResult result = std::exchange(result_, {});
  if (result.model.sequence_number == 0) return;  // Nothing was written to a model that exists.
  maintainer_.maintain_model(result.model, occasion_);
  store_.database.enable_concurrency();
}

}  // namespace hamlet::training
