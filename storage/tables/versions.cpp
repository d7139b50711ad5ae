#include "storage/tables/versions.hpp"

#include <ctime>
#include <utility>

#include "storage/tables/columns.hpp"
#include "storage/tables/samples.hpp"
#include "storage/tables/schema.hpp"

namespace hamlet::storage {

void VersionTable::archive_sample(const Digest& id, std::int64_t serial) {
  prefetched_.erase(id);
  sql_.defer_statement(R"(INSERT INTO versions
                SELECT CAST($3 AS bigint), CAST($4 AS bigint),
                       (SELECT tokens FROM token_sets WHERE token_sets.id = token_set), messages.*
                FROM messages WHERE model = $1 AND id = $2)",
                       {model_id_, to_value(id), serial, std::time(nullptr)});
}

void VersionTable::add_tombstone(const Digest& id, std::int64_t serial, std::int64_t training_id,
                                 LabelSource source) {
  prefetched_.erase(id);
  insert_row(sql_, "versions",
             {{"model", model_id_},
              {"id", to_value(id)},
              {"serial", serial},
              {"time", std::time(nullptr)},
              {"role", source_names.to_value(source)},
              {"training", training_id}});
}

void VersionTable::delete_versions(const Digest& id) {
  prefetched_.erase(id);
  sql_.defer_statement("DELETE FROM versions WHERE model = $1 AND id = $2",
                       {model_id_, to_value(id)});
}

std::set<Digest> VersionTable::list_changed_messages(const std::set<std::int64_t>& training_ids) {
  std::set<Digest> ids;
  // An index would slow every training, for the sake of the few that are undone.
  sql_.run_query(
      R"(SELECT id, training FROM messages WHERE model = $1 AND training BETWEEN $2 AND $3
                UNION ALL
                SELECT id, training FROM versions WHERE model = $1 AND training BETWEEN $2 AND $3)",
      {model_id_, *training_ids.begin(), *training_ids.rbegin()}, [&](const Row& row) {
        if (training_ids.contains(row.get_integer("training"))) {
          ids.insert(read_digest(row, "id"));
        }
      });
  return ids;
}

void VersionTable::prefetch_versions(std::span<const Mutation> mutations) {
  for (const Mutation& mutation : mutations) {
    if (const auto* revert = std::get_if<RevertSample>(&mutation)) defer_version_read(revert->id);
  }
  if (!prefetched_.empty()) sql_.flush_statements();
}

void VersionTable::defer_version_read(const Digest& id) {
  const auto [entry, is_new] = prefetched_.try_emplace(id);
  if (!is_new) return;
  sql_.defer_statement(
      "SELECT * FROM versions WHERE model = $1 AND id = $2 ORDER BY serial",
      {model_id_, to_value(id)}, [&versions = entry->second](const Row& row) {
        Version version{row.get_integer("serial"), row.get_integer("training"),
                        source_names.parse(row.get_bytes("role")) == LabelSource::pseudo};
        if (!row.is_null("label")) {
          read_array(row, "tokens", version.sample.emplace(parse_sample(row)).tokens);
        }
        versions.push_back(std::move(version));
      });
}

VersionTable::RevertPlan VersionTable::plan_revert(const RevertSample& revert,
                                                   const Sample* current) {
  if (!prefetched_.contains(revert.id)) {
    defer_version_read(revert.id);
    sql_.flush_statements();
  }
  constexpr std::int64_t current_serial = 0;
  std::vector<Version> versions = std::move(prefetched_.extract(revert.id).mapped());
  if (current != nullptr) {
    versions.push_back(
        {current_serial, current->training_id, current->source == LabelSource::pseudo, *current});
  }

  RevertPlan plan;
  Version* latest = nullptr;
  for (Version& version : versions) {
    if (revert.training_ids->contains(version.training_id)) {
      if (version.serial != current_serial) plan.obsolete_serials.push_back(version.serial);
    } else if (!version.is_pseudo || latest == nullptr || latest->is_pseudo) {
      latest = version.sample ? &version : nullptr;
    }
  }
  plan.replaces_current = latest ? latest->serial != current_serial : current != nullptr;
  if (!plan.replaces_current) return plan;
  plan.outcome =
      get_outcome(get_user_label(current), get_user_label(latest ? &*latest->sample : nullptr));
  if (latest) {
    plan.obsolete_serials.push_back(latest->serial);
    plan.replacement = std::move(latest->sample);
  }
  return plan;
}

void VersionTable::delete_obsolete_versions(const Digest& id, const RevertPlan& plan) {
  if (plan.obsolete_serials.empty()) return;
  for (const std::int64_t serial : plan.obsolete_serials) {
    sql_.defer_statement("DELETE FROM versions WHERE model = $1 AND id = $2 AND serial = $3",
                         {model_id_, to_value(id), serial});
  }
  // A remaining version may now be what a newer training replaced, and must last as long as that.
  sql_.defer_statement("UPDATE versions SET time = $3 WHERE model = $1 AND id = $2",
                       {model_id_, to_value(id), std::time(nullptr)});
}

}  // namespace hamlet::storage
