#include "storage/store.hpp"

namespace hamlet {

Store::Store(const StoreOptions& options)
    : database(options),
      cache_(options.personal_memory_bytes),
      reader_(database, cache_, options.residency),
      checkpointer(writer_, options.residency),
      verdict_log(database, traffic, options.keeps_summaries) {
  if (options.residency != Residency::following) return;
  try {
    database.migrate_if_old();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the first write reports the cause.
  }
  poller_.emplace(database, cache_, senders);
  traffic.load_stats();
  verdict_log.start_thread();
}

bool Store::drop_model(std::string_view model) {
  if (model == shared_model || !writer_.drop_model(model)) return false;
  senders.refresh_cache();
  traffic.erase_stats(model);
  return true;
}

}  // namespace hamlet
