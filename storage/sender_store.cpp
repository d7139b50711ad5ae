#include "storage/sender_store.hpp"

#include <functional>
#include <shared_mutex>

#include "storage/tables/columns.hpp"
#include "storage/tables/schema.hpp"

namespace hamlet::storage {
namespace {

/// A command that classifies one message need not load every rule.
constexpr int max_on_demand_lookups = 4;

std::string make_key(std::string_view model, std::string_view sender) {
  return std::string(model).append(" ").append(sender);
}

/// `find_verdict(model, sender)` is called from the most specific rule to the least.
template <typename Find>
std::optional<SenderRule> find_most_specific(std::string_view model, const MessageSummary& summary,
                                             Find find_verdict) {
  std::string sender = summary.from;
  while (true) {
    for (const std::string_view owner : {model, shared_model}) {
      const std::optional<Label> verdict = find_verdict(owner, sender);
      if (verdict == Label::spam || (verdict && !summary.may_be_forged)) {
        return SenderRule{std::string(owner), sender, verdict};
      }
      if (owner == shared_model) break;
    }
    const std::size_t at = sender.rfind('@');
    const std::size_t prefix_size = at == 0 ? sender.find('.') : at;
    if (prefix_size == std::string::npos) return std::nullopt;
    sender.erase(0, prefix_size).front() = '@';
  }
}

std::optional<Label> read_verdict(Connection& sql, std::string_view model,
                                  std::string_view sender) {
  std::optional<Label> verdict;
  sql.run_query("SELECT verdict FROM senders WHERE model = $1 AND sender = $2", {model, sender},
                [&](const Row& row) { verdict = parse_label(row.get_bytes("verdict")); });
  return verdict;
}

}  // namespace

std::optional<SenderRule> SenderStore::find_rule(std::string_view model,
                                                 const MessageSummary& summary) {
  if (summary.from.empty()) return std::nullopt;
  if (!is_loaded_ && ++on_demand_lookups_ <= max_on_demand_lookups) {
    std::optional<SenderRule> rule;
    database_.read([&](Transaction& transaction) {
      if (!transaction.header.has_table("senders")) return;
      rule = find_most_specific(model, summary,
                                std::bind_front(read_verdict, std::ref(transaction.sql)));
    });
    return rule;
  }
  if (!is_loaded_) database_.read([&](Transaction& transaction) { catch_up(transaction); });
  if (!has_rules_) return std::nullopt;
  const std::shared_lock lock(mutex_);
  return find_most_specific(model, summary, [&](std::string_view owner, std::string_view sender) {
    const auto found = verdicts_.find(make_key(owner, sender));
    return found == verdicts_.end() ? std::nullopt : std::optional(found->second);
  });
}

std::size_t SenderStore::set_rules(std::span<const SenderRule> rules) {
  std::size_t changed = 0;
  database_.write([&](Transaction& transaction) {
    Connection& sql = transaction.sql;
    for (const auto& [model, sender, verdict] : rules) {
      if (read_verdict(sql, model, sender) == verdict) continue;
      ++changed;
      const std::int64_t sequence_number = transaction.header.draw_sequence_number();
      sql.defer_statement("DELETE FROM senders WHERE model = $1 AND sender = $2", {model, sender});
      if (!verdict) {
        transaction.header.last_drop = sequence_number;
        continue;
      }
      insert_row(sql, "senders",
                 {{"model", model},
                  {"sender", sender},
                  {"verdict", to_value(verdict)},
                  {"stamp", sequence_number}});
    }
  });
  refresh_cache();
  return changed;
}

void SenderStore::refresh_cache() {
  if (is_loaded_) database_.read([&](Transaction& transaction) { catch_up(transaction); });
}

std::vector<SenderRule> SenderStore::list_rules() {
  std::vector<SenderRule> rules;
  database_.read([&](Transaction& transaction) {
    if (!transaction.header.has_table("senders")) return;
    transaction.sql.run_query("SELECT * FROM senders ORDER BY model, sender", {},
                              [&](const Row& row) {
                                rules.push_back({std::string(row.get_bytes("model")),
                                                 std::string(row.get_bytes("sender")),
                                                 parse_label(row.get_bytes("verdict"))});
                              });
  });
  return rules;
}

void SenderStore::catch_up(Transaction& transaction) {
  const std::scoped_lock update_lock(catch_up_mutex_);
  const DatabaseHeader& header = transaction.header;
  if (header.sequence_number <= sequence_number_) return;
  // A deleted rule leaves no row behind, so only the whole list shows which it was.
  const bool any_deleted = header.last_drop > sequence_number_;
  std::unordered_map<std::string, Label> changed;
  if (header.has_table("senders")) {
    transaction.sql.run_query(
        "SELECT * FROM senders WHERE stamp > $1", {any_deleted ? 0 : sequence_number_},
        [&](const Row& row) {
          const std::optional<Label> verdict = parse_label(row.get_bytes("verdict"));
          if (verdict)
            changed[make_key(row.get_bytes("model"), row.get_bytes("sender"))] = *verdict;
        });
  }
  const std::scoped_lock lock(mutex_);
  if (any_deleted) {
    verdicts_.swap(changed);
  } else {
    for (const auto& [key, verdict] : changed) verdicts_[key] = verdict;
  }
  has_rules_ = !verdicts_.empty();
  sequence_number_ = header.sequence_number;
  is_loaded_ = true;
}

}  // namespace hamlet::storage
