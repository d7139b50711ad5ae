#include "storage/migration.hpp"

#include <vector>

#include "storage/tables/log.hpp"
#include "storage/tables/samples.hpp"

namespace hamlet::storage {
namespace {

/// Format 2 kept some samples out of the counts, and marked them `set_aside`.
void count_excluded_samples(Connection& source, Connection& target, ModelRow& model) {
  std::vector<Change> changes;
  source.run_query(
      "SELECT label, token_set FROM messages WHERE model = $1 AND set_aside IS NOT NULL",
      {model.id}, [&](const Row& row) {
        changes.push_back({.new_label = parse_label(row.get_bytes("label")),
                           .token_set_id = row.get_integer("token_set")});
      });
  SampleTable samples(source, model.id);
  for (Change change : changes) {
    samples.defer_token_read(change.token_set_id,
                             [&](std::vector<Token> tokens) { change.tokens = std::move(tokens); });
    samples.sync_reads();
    change.revision = ++model.revision;
    append_to_log(target, model, change);
    model.vocabulary_known = false;
  }
  target.defer_statement(
      "UPDATE messages SET set_aside = NULL WHERE model = $1 AND set_aside IS NOT NULL",
      {model.id});
}

void save_models(std::vector<ModelRow> models, Connection& source, Connection& target,
                 DatabaseHeader& header) {
  for (ModelRow& model : models) {
    if (header.format == 2) count_excluded_samples(source, target, model);
    model.calibrated_revision = 0;
    model.sequence_number = header.draw_sequence_number();
    save_model(target, model);
  }
}

}  // namespace

void migrate_database(Connection& sql, DatabaseHeader& header) {
  if (!header.is_old) return;  // Another process has migrated it.
  std::vector<ModelRow> models = list_models_since(sql, 0);
  upgrade_schema(sql, header.format);
  save_models(std::move(models), sql, sql, header);
}

void migrate_models(Connection& source, Connection& target, DatabaseHeader& header) {
  save_models(list_models_since(source, 0), source, target, header);
}

}  // namespace hamlet::storage
