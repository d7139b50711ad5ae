#include "storage/tables/samples.hpp"

#include <utility>

#include "storage/tables/columns.hpp"
#include "storage/tables/schema.hpp"

namespace hamlet::storage {
namespace {

Label parse_label_column(const Row& row) {
  const std::optional<Label> label = parse_label(row.get_bytes("label"));
  if (!label) throw make_corruption_error("a label is neither ham nor spam");
  return *label;
}

LabelSource parse_source_column(const Row& row) {
  return source_names.parse(row.get_bytes("role")).value_or(LabelSource::user);
}

}  // namespace

Sample parse_sample(const Row& row) {
  Sample sample{.id = read_digest(row, "id"),
                .label = parse_label_column(row),
                .source = parse_source_column(row),
                .domain = read_domain(row),
                .date = row.find_integer("date"),
                .message_id = std::string(row.get_bytes("message_id")),
                .location = std::string(row.get_bytes("place")),
                .tokenizer = row.find_integer("tokenizer").value_or(1),
                .trained_at = row.get_integer("learned_at"),
                .token_set_id = row.get_integer("token_set"),
                .training_id = row.get_integer("training")};
  if (sample.source == LabelSource::pseudo) sample.parent_id = read_digest(row, "brought_by");
  return sample;
}

std::vector<Sample> SampleTable::query_samples(std::string_view query,
                                               std::initializer_list<Value> values) {
  std::vector<Sample> samples;
  sql_.run_query(query, values, [&](const Row& row) { samples.push_back(parse_sample(row)); });
  return samples;
}

std::map<Digest, Sample> SampleTable::find_samples(std::span<const Digest> ids) {
  std::map<Digest, Sample> samples;
  for (const Digest& id : ids) {
    sql_.defer_statement("SELECT * FROM messages WHERE model = $1 AND id = $2",
                         {model_id_, to_value(id)},
                         [&](const Row& row) { samples[id] = parse_sample(row); });
  }
  sql_.flush_statements();
  return samples;
}

std::vector<Sample> SampleTable::list_children(const Digest& parent_id) {
  // SQLite uses the index `brought` only for a query that it covers.
  return query_samples(R"(SELECT * FROM messages WHERE model = $1 AND id IN (
                            SELECT id FROM messages WHERE model = $1 AND brought_by = $2))",
                       {model_id_, to_value(parent_id)});
}

std::multimap<std::string, Digest> SampleTable::find_pseudo_labels(
    std::span<const std::string_view> message_ids) {
  std::multimap<std::string, Digest> ids;
  for (const std::string_view message_id : message_ids) {
    sql_.defer_statement("SELECT id, brought_by FROM messages WHERE model = $1 AND message_id = $2",
                         {model_id_, message_id}, [&ids, message_id](const Row& row) {
                           if (row.is_null("brought_by")) return;
                           ids.emplace(message_id, read_digest(row, "id"));
                         });
  }
  sql_.flush_statements();
  return ids;
}

std::vector<Sample> SampleTable::list_oldest_pseudo_labels(Label label, std::int64_t count) {
  return query_samples(R"(SELECT * FROM messages
                          WHERE model = $1 AND brought_by IS NOT NULL AND label = $2
                          ORDER BY learned_at, token_set LIMIT $3)",
                       {model_id_, get_name(label), count});
}

std::vector<Sample> SampleTable::list_samples() {
  return query_samples("SELECT * FROM messages WHERE model = $1 ORDER BY id", {model_id_});
}

void SampleTable::for_each_sample(const SampleVisitor& visit) {
  sql_.run_query(
      R"(SELECT *, (SELECT tokens FROM token_sets WHERE token_sets.id = token_set) AS tokens
                FROM messages WHERE model = $1 ORDER BY id)",
      {model_id_}, [&](const Row& row) {
        if (!row.is_null("set_aside")) return;  // Format 2, until it is migrated.
        Sample sample = parse_sample(row);
        read_array(row, "tokens", sample.tokens);
        visit(sample);
      });
}

void SampleTable::for_each_key(const std::function<void(const Key&)>& visit) {
  sql_.run_query("SELECT label, role, origin, token_set FROM messages WHERE model = $1 ORDER BY id",
                 {model_id_}, [&](const Row& row) {
                   visit({parse_label_column(row), parse_source_column(row), read_domain(row),
                          row.get_integer("token_set")});
                 });
}

void SampleTable::insert_sample(const Sample& sample) {
  insert_row(sql_, "messages",
             {{"model", model_id_},
              {"id", to_value(sample.id)},
              {"label", get_name(sample.label)},
              {"token_set", sample.token_set_id},
              {"learned_at", sample.trained_at},
              {"message_id", sample.message_id},
              {"role", source_names.to_value(sample.source)},
              {"brought_by", sample.parent_id ? to_value(*sample.parent_id) : Value()},
              {"origin", to_value(sample.domain)},
              {"date", to_value(sample.date)},
              {"tokenizer", sample.tokenizer},
              {"place", sample.location},
              {"training", sample.training_id}});
}

void SampleTable::insert_tokens(std::int64_t token_set_id, const std::vector<Token>& tokens) {
  insert_row(sql_, "token_sets", {{"id", token_set_id}, {"tokens", to_value(tokens)}});
}

void SampleTable::delete_sample(const Digest& id) {
  sql_.defer_statement("DELETE FROM messages WHERE model = $1 AND id = $2",
                       {model_id_, to_value(id)});
}

void SampleTable::defer_token_read(std::int64_t token_set_id,
                                   std::function<void(std::vector<Token>)> visit) {
  // The outer SELECT turns a missing row into a NULL, which read_array() rejects.
  sql_.defer_statement("SELECT (SELECT tokens FROM token_sets WHERE id = $1) AS tokens",
                       {token_set_id}, [visit = std::move(visit)](const Row& row) {
                         std::vector<Token> tokens;
                         read_array(row, "tokens", tokens);
                         visit(std::move(tokens));
                       });
}

}  // namespace hamlet::storage
