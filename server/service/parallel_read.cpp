#include "server/service/parallel_read.hpp"

#include <cstddef>
#include <deque>
#include <future>
#include <utility>
#include <vector>

#include "server/common/worker_pool.hpp"

namespace hamlet::service {
namespace {

/// A chunk is a millisecond or two of work, so that handing it to a thread costs next to nothing.
constexpr std::size_t chunk_bytes = 256 * 1024;
constexpr std::size_t chunk_items = 256;
constexpr std::size_t chunks_ahead_per_thread = 8;
constexpr std::size_t max_bytes_ahead = 32 * 1024 * 1024;

class OrderedPool {
 public:
  OrderedPool(unsigned threads, const ParallelVisitor& visitor)
      : threads_(threads), visitor_(visitor), pool_(threads) {}

  void add(corpus::Message&& message) {
    // A full chunk waits for the next message, so that a single one never starts a thread.
    if (open_.bytes >= chunk_bytes) submit_chunk();
    open_.bytes += message.mail.size();
    add(Item{.message = std::move(message)});
  }

  void add(OrderedStep step) { add(Item{.step = std::move(step)}); }

  void finish() {
    prepare(open_);
    while (!ahead_.empty()) deliver_oldest();
    deliver(open_);
  }

 private:
  struct Item {
    corpus::Message message{};  ///< Until it has a step.
    OrderedStep step{};
  };

  struct Chunk {
    std::vector<Item> items;
    std::size_t bytes = 0;
    std::future<void> prepared;
  };

  void add(Item&& item) {
    open_.items.push_back(std::move(item));
    if (threads_ == 1) {
      prepare(open_);
      deliver(open_);
    } else if (open_.items.size() >= chunk_items) {
      submit_chunk();
    }
  }

  void submit_chunk() {
    Chunk& chunk = ahead_.emplace_back(std::exchange(open_, {}));
    bytes_ahead_ += chunk.bytes;
    chunk.prepared = pool_.submit(std::packaged_task<void()>([this, &chunk] { prepare(chunk); }));
    while (ahead_.size() > threads_ * chunks_ahead_per_thread || bytes_ahead_ > max_bytes_ahead) {
      deliver_oldest();
    }
  }

  void prepare(Chunk& chunk) const {
    for (Item& item : chunk.items) {
      if (item.step) continue;
      corpus::Message message = std::move(item.message);
      item.step = visitor_.message(message);
    }
  }

  static void deliver(Chunk& chunk) {
    for (const Item& item : chunk.items) item.step();
    chunk.items.clear();
    chunk.bytes = 0;
  }

  void deliver_oldest() {
    Chunk& oldest = ahead_.front();
    oldest.prepared.get();
    bytes_ahead_ -= oldest.bytes;
    deliver(oldest);
    ahead_.pop_front();
  }

  const std::size_t threads_;
  const ParallelVisitor& visitor_;
  Chunk open_;
  std::deque<Chunk> ahead_;
  std::size_t bytes_ahead_ = 0;
  WorkerPool pool_;  ///< Last, so that its threads end before the chunks are destroyed.
};

}  // namespace

void read_in_parallel(std::span<const corpus::Source> sources, const corpus::Options& options,
                      unsigned threads, const ParallelVisitor& visitor) {
  OrderedPool pool(resolve_thread_count(threads), visitor);
  const corpus::Visitor feed{
      .message = [&](corpus::Message&& message) { pool.add(std::move(message)); },
      .skipped =
          [&](corpus::Skipped&& skipped) {
            pool.add([&visitor, item = std::move(skipped)] { visitor.skipped(item); });
          },
      .progress =
          [&](double share) {
            if (visitor.progress) pool.add([&visitor, share] { visitor.progress(share); });
          }};
  try {
    corpus::read_messages(sources, options, feed);
  } catch (const Error& error) {
    if (corpus::is_input_error(error.get_code())) pool.finish();
    throw;
  }
  pool.finish();
}

}  // namespace hamlet::service
