#include "storage/tables/models.hpp"

#include "storage/tables/columns.hpp"
#include "storage/tables/log.hpp"
#include "storage/tables/schema.hpp"

namespace hamlet::storage {
namespace {

ModelRow parse_model(const Row& row) {
  const auto read_count = [&](std::string_view column) {
    if (row.get_integer(column) < 0) throw make_corruption_error("a model has a negative count");
    return row.get_integer(column);
  };
  const std::optional<Calibration> calibration = parse_calibration(row.get_bytes("calibration"));
  if (!calibration) throw make_corruption_error("a model's calibration is unreadable");
  ModelRow model{
      .name = std::string(row.get_bytes("name")),
      .id = read_count("id"),
      .sequence_number = read_count("stamp"),
      .revision = read_count("revision"),
      .totals = {{read_count("ham") + read_count("provisional_ham"),
                  read_count("spam") + read_count("provisional_spam")},
                 {read_count("ham_tokens"), read_count("spam_tokens")},
                 read_count("vocabulary")},
      .vocabulary_known = !row.is_null("vocabulary"),
      .checkpoint = read_count("checkpoint"),
      .shards = {},
      .checkpoint_totals = {{read_count("checkpoint_ham"), read_count("checkpoint_spam")},
                            {},
                            read_count("checkpoint_vocabulary")},
      .tail = read_count("tail"),
      .trimmed = read_count("trimmed"),
      .calibrated_revision = read_count("calibrated"),
      .metadata = {
          .user_label_counts = {read_count("ham"), read_count("spam")},
          .pseudo_label_counts = {read_count("provisional_ham"), read_count("provisional_spam")},
          .calibration = *calibration}};
  if (!row.is_null("shards")) read_array(row, "shards", model.shards);
  if (!model.shards.empty() && model.shards.size() != Counts::shard_count) {
    throw make_corruption_error("a model's checkpoint is unreadable");
  }
  if (!row.is_null("pairs")) {  // Format 2.
    model.totals.messages = {read_count("counted_ham"), read_count("counted_spam")};
    if (read_count("pairs") == 0) model.metadata.calibration.matched_share = 0;
  }
  return model;
}

}  // namespace

std::optional<ModelRow> find_model(Connection& sql, std::string_view name) {
  std::optional<ModelRow> model;
  sql.run_query("SELECT * FROM models WHERE name = $1", {name},
                [&](const Row& row) { model = parse_model(row); });
  return model;
}

std::int64_t find_model_id(Connection& sql, std::string_view name) {
  const std::optional<ModelRow> model = find_model(sql, name);
  return model ? model->id : 0;
}

std::vector<ModelRow> list_models_since(Connection& sql, std::int64_t sequence_number) {
  std::vector<ModelRow> models;
  sql.run_query("SELECT * FROM models WHERE stamp > $1 ORDER BY name", {sequence_number},
                [&](const Row& row) { models.push_back(parse_model(row)); });
  return models;
}

void save_model(Connection& sql, const ModelRow& model) {
  const auto& [messages, tokens, vocabulary] = model.totals;
  const auto& [user_counts, pseudo_counts, calibration] = model.metadata;
  const Totals& saved = model.checkpoint_totals;
  sql.defer_statement("DELETE FROM models WHERE name = $1", {model.name});
  insert_row(sql, "models",
             {{"name", model.name},
              {"id", model.id},
              {"stamp", model.sequence_number},
              {"revision", model.revision},
              {"ham", user_counts.ham},
              {"spam", user_counts.spam},
              {"provisional_ham", pseudo_counts.ham},
              {"provisional_spam", pseudo_counts.spam},
              {"ham_tokens", tokens.ham},
              {"spam_tokens", tokens.spam},
              {"vocabulary", model.vocabulary_known ? Value(vocabulary) : Value()},
              {"checkpoint", model.checkpoint},
              {"shards", to_value(model.shards)},
              {"checkpoint_ham", saved.messages.ham},
              {"checkpoint_spam", saved.messages.spam},
              {"checkpoint_vocabulary", saved.vocabulary},
              {"tail", model.tail},
              {"trimmed", model.trimmed},
              {"calibrated", model.calibrated_revision},
              {"calibration", to_string(calibration)}});
}

void delete_model(Connection& sql, const ModelRow& model) {
  trim_log(sql, model.id, model.revision);
  sql.defer_statement(
      "DELETE FROM token_sets WHERE id IN (SELECT token_set FROM messages WHERE model = $1)",
      {model.id});
  sql.defer_statement("DELETE FROM messages WHERE model = $1", {model.id});
  sql.defer_statement("DELETE FROM pages WHERE model = $1", {model.id});
  sql.defer_statement("DELETE FROM versions WHERE model = $1", {model.id});
  sql.defer_statement("DELETE FROM trainings WHERE model = $1", {model.name});
  sql.defer_statement("DELETE FROM traffic WHERE model = $1", {model.name});
  sql.defer_statement("DELETE FROM senders WHERE model = $1", {model.name});
  sql.defer_statement("DELETE FROM models WHERE name = $1", {model.name});
}

}  // namespace hamlet::storage
