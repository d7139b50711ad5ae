#pragma once

#include <functional>
#include <span>

#include "server/corpus/reader.hpp"

namespace hamlet::service {

/// What is left to do for an item once the heavy part is done.
using OrderedStep = std::function<void()>;

struct ParallelVisitor {
  /// Runs on any thread. What it returns runs on the caller's, in the corpus's order.
  std::function<OrderedStep(corpus::Message&)> message;
  /// These two run on the caller's thread, in the same order.
  std::function<void(const corpus::Skipped&)> skipped;
  std::function<void(double share_read)> progress;
};

/// corpus::read_messages() with the work on each message spread over `threads`, in bounded memory.
/// It starts no thread for a small corpus, or if `threads` is 1. Everything before an input error
/// is delivered before the error is thrown.
void read_in_parallel(std::span<const corpus::Source> sources, const corpus::Options& options,
                      unsigned threads, const ParallelVisitor& visitor);

}  // namespace hamlet::service
