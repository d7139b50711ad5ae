#include "storage/change_poller.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <new>

namespace hamlet::storage {
namespace {

constexpr std::chrono::milliseconds poll_interval{200};

}  // namespace

ChangePoller::ChangePoller(Database& database, ModelCache& cache, SenderStore& rules)
    : database_(database), cache_(cache), rules_(rules) {
  poll_changes();
  database_.enable_concurrency();
  thread_ = std::jthread([this](const std::stop_token& stop) { run_thread(stop); });
}

void ChangePoller::run_thread(const std::stop_token& stop) {
  std::mutex mutex;
  std::condition_variable_any timer;
  std::unique_lock lock(mutex);
  while (!timer.wait_for(lock, stop, poll_interval, [&] { return stop.stop_requested(); })) {
    try {
      poll_and_report();
      retry_writing();
    } catch (const std::exception&) {
      continue;  // Database::get_last_error() reports it until a later poll succeeds.
    }
  }
}

void ChangePoller::poll_and_report() {
  try {
    poll_changes();
    database_.set_cache_error(nullptr);
  } catch (const std::bad_alloc&) {
    const Error error(
        ErrorCode::out_of_memory,
        "Out of memory while updating a model, so its counts are stale: free some memory");
    database_.set_cache_error(&error);
  }
}

void ChangePoller::poll_changes() {
  database_.read([&](Transaction& transaction) {
    const DatabaseHeader& header = transaction.header;
    if (header.sequence_number == sequence_number_) return;
    rules_.catch_up(transaction);
    // A dropped model leaves no row behind, so only the whole list shows which it was.
    const bool any_dropped = header.last_drop > sequence_number_;
    for (const ModelRow& model :
         list_models_since(transaction.sql, any_dropped ? 0 : sequence_number_)) {
      const std::shared_ptr<CachedModel> cached =
          cache_.register_model(model.name, header.sequence_number);
      if (!cached || model.sequence_number <= sequence_number_) continue;
      cached->catch_up(transaction.sql, model);
      cache_.retain_model(model.name, cached);
    }
    if (any_dropped) cache_.unregister_stale(header.sequence_number);
    sequence_number_ = header.sequence_number;
  });
}

/// Lets the health report recover without waiting for someone to train. A full disk may have space
/// for this small write, so that is left to the next training.
void ChangePoller::retry_writing() {
  const std::optional<Error> error = database_.get_last_error();
  if (!error || error->get_code() != ErrorCode::storage_unavailable) return;
  database_.write([](Transaction& transaction) { transaction.header.draw_sequence_number(); });
}

}  // namespace hamlet::storage
