#include "storage/traffic_store.hpp"

#include <cmath>
#include <utility>

namespace hamlet::storage {

void TrafficStore::load_stats() {
  const auto add_row = [this](const Row& row) {
    stats_[std::string(row.get_bytes("model"))] = {
        .message_count = row.get_integer("messages"),
        .known_share = static_cast<double>(row.get_integer("micro_known_share")) / 1e6,
        .confirmed_at = row.get_integer("confirmed_at"),
        .unknown_domain = std::string(row.get_bytes("unknown_domain")),
        .unknown_domain_token = static_cast<Token>(row.get_integer("unknown_domain_token")),
        .vote_count = row.get_integer("votes")};
  };
  std::call_once(is_loaded_, [&] {
    try {
      database_.read_unmonitored([&](Transaction& transaction) {
        if (transaction.header.has_table("traffic"))
          transaction.sql.run_query("SELECT * FROM traffic", {}, add_row);
      });
    } catch (const Error&) {
      stats_.clear();  // A verdict must not fail for lack of them.
    }
  });
}

TrafficStats TrafficStore::get_stats(std::string_view model) {
  load_stats();
  const std::scoped_lock lock(mutex_);
  const auto found = stats_.find(model);
  return found == stats_.end() ? TrafficStats{} : found->second;
}

void TrafficStore::update_stats(std::string_view model,
                                const std::function<void(TrafficStats&)>& update) {
  load_stats();
  const std::scoped_lock lock(mutex_);
  update(stats_[*changed_models_.emplace(model).first]);
}

void TrafficStore::erase_stats(std::string_view model) {
  load_stats();
  const std::scoped_lock lock(mutex_);
  stats_.erase(std::string(model));
  changed_models_.erase(std::string(model));
}

void TrafficStore::save_stats(Connection& sql) {
  std::unique_lock lock(mutex_);
  std::map<std::string, TrafficStats> changed;
  for (const std::string& model : std::exchange(changed_models_, {}))
    changed[model] = stats_[model];
  lock.unlock();
  for (const auto& [model, stats] : changed) {
    sql.defer_statement("DELETE FROM traffic WHERE model = $1", {model});
    insert_row(sql, "traffic",
               {{"model", model},
                {"messages", stats.message_count},
                {"micro_known_share", std::int64_t{std::llround(1e6 * stats.known_share)}},
                {"confirmed_at", stats.confirmed_at},
                {"unknown_domain", stats.unknown_domain},
                {"unknown_domain_token", static_cast<std::int64_t>(stats.unknown_domain_token)},
                {"votes", stats.vote_count}});
  }
}

}  // namespace hamlet::storage
