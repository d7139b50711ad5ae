#include "storage/training_log.hpp"

#include <algorithm>
#include <ctime>

#include "storage/tables/models.hpp"
#include "storage/tables/versions.hpp"

namespace hamlet::storage {
namespace {

std::int64_t get_undo_cutoff_time() { return std::time(nullptr) - undo_days * seconds_per_day; }

TrainingRecord parse_training_row(const Row& row) {
  const auto get_text = [&](std::string_view column) { return std::string(row.get_bytes(column)); };
  return {.client = {get_text("door"), get_text("who"), get_text("source")},
          .id = row.get_integer("id"),
          .time = row.get_integer("time"),
          .model = get_text("model"),
          .learned = row.get_integer("learned"),
          .relabelled = row.get_integer("relabelled"),
          .forgotten = row.get_integer("forgotten"),
          .undone = !row.is_null("undone")};
}

}  // namespace

Listing<TrainingRecord> TrainingLog::list_trainings(const TrainingFilter& filter) {
  Listing<TrainingRecord> found;
  database_.read([&](Transaction& transaction) {
    if (!transaction.header.has_table("trainings")) return;
    transaction.sql.run_query(
        "SELECT * FROM trainings WHERE time >= $1 AND id BETWEEN $2 AND $3 ORDER BY id DESC",
        {std::max(filter.since.value_or(0), get_undo_cutoff_time()), filter.id.value_or(0),
         filter.id.value_or(INT64_MAX)},
        [&](const Row& row) {
          if (filter.model && filter.model != row.get_bytes("model")) return;
          if (filter.user && filter.user != row.get_bytes("who")) return;
          if (++found.total <= filter.limit) found.items.push_back(parse_training_row(row));
        });
  });
  return found;
}

std::set<Digest> TrainingLog::list_changed_messages(std::string_view model,
                                                    const std::set<std::int64_t>& training_ids) {
  std::set<Digest> ids;
  database_.read([&](Transaction& transaction) {
    const std::optional<ModelRow> row = find_model(transaction.sql, model);
    if (row) ids = VersionTable(transaction.sql, row->id).list_changed_messages(training_ids);
  });
  return ids;
}

void TrainingLog::mark_undone(const std::set<std::int64_t>& training_ids) {
  database_.write([&](Transaction& transaction) {
    for (const std::int64_t id : training_ids) {
      transaction.sql.defer_statement("UPDATE trainings SET undone = 1 WHERE id = $1", {id});
    }
  });
}

void upsert_training(Connection& sql, const TrainingRecord& training) {
  const auto& [protocol, user, source] = training.client;
  sql.defer_statement(
      R"(INSERT INTO trainings (id, time, model, door, who, source, learned, relabelled, forgotten)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (id) DO UPDATE SET
           learned = trainings.learned + $7, relabelled = trainings.relabelled + $8,
           forgotten = trainings.forgotten + $9, undone = NULL)",
      {training.id, training.time, training.model, protocol, user, source, training.learned,
       training.relabelled, training.forgotten});
  sql.defer_statement("DELETE FROM trainings WHERE time < $1", {get_undo_cutoff_time()});
  sql.defer_statement("DELETE FROM versions WHERE time < $1", {get_undo_cutoff_time()});
}

std::optional<std::string> find_training_user(Connection& sql, std::int64_t training_id) {
  std::optional<std::string> user;
  sql.run_query("SELECT who FROM trainings WHERE id = $1", {training_id},
                [&](const Row& row) { user = row.get_bytes("who"); });
  return user;
}

}  // namespace hamlet::storage
