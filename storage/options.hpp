#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/error.hpp"

namespace hamlet {

/// The site-wide model. It always exists.
inline constexpr std::string_view shared_model = "shared";

inline constexpr std::int64_t seconds_per_day = 24 * 3600;

enum class Residency : std::uint8_t {
  /// Holds counts in memory, and polls for what other processes write: for a server.
  following,
  /// Holds counts in memory, from first use: for a command that handles a corpus.
  loaded,
  /// Reads only the requested tokens, until loading the model would be cheaper.
  on_demand,
};

struct StoreOptions {
  std::string location;  ///< A file, or a postgresql:// URL.
  bool create = false;
  Residency residency = Residency::on_demand;
  std::size_t personal_memory_bytes = 256 * 1024 * 1024;  ///< Idle models are evicted past this.
  std::chrono::milliseconds lock_timeout{5000};           ///< How long to wait for another writer.
  /// Called, on any thread, when the database starts to fail, and with null when it recovers.
  std::function<void(const Error*)> on_health_change{};
  /// Whether a following Store logs senders and subjects. If not, it erases those that it finds.
  bool keeps_summaries = true;
};

/// One page of a list.
template <typename Item>
struct Listing {
  std::vector<Item> items{};
  std::size_t total = 0;  ///< Before the limit.
};

}  // namespace hamlet
