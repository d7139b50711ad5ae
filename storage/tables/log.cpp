#include "storage/tables/log.hpp"

#include "storage/tables/columns.hpp"
#include "storage/tables/schema.hpp"

namespace hamlet::storage {

void append_to_log(Connection& sql, ModelRow& model, const Change& change) {
  change.apply_to(model.totals);
  model.tail += change.get_tail_cost();
  insert_row(sql, "log",
             {{"model", model.id},
              {"revision", change.revision},
              {"old_label", to_value(change.old_label)},
              {"new_label", to_value(change.new_label)},
              {"token_set", change.token_set_id}});
}

void replay_log(Connection& sql, const ModelRow& model, std::int64_t after,
                const std::function<void(Change&)>& visit) {
  if (after == model.revision) return;
  Change change{.revision = after};
  sql.run_query(R"(SELECT *, (SELECT tokens FROM token_sets WHERE id = token_set) AS tokens
               FROM log WHERE model = $1 AND revision > $2 ORDER BY revision)",
                {model.id, after}, [&](const Row& row) {
                  if (row.get_integer("revision") != ++change.revision)
                    throw make_corruption_error("the log is missing a revision");
                  change.old_label = parse_label(row.get_bytes("old_label"));
                  change.new_label = parse_label(row.get_bytes("new_label"));
                  read_array(row, "tokens", change.tokens);
                  visit(change);
                });
  if (change.revision != model.revision)
    throw make_corruption_error("the log ends at the wrong revision");
}

void trim_log(Connection& sql, std::int64_t model, std::int64_t revision) {
  // Format 2 set `kept` when it excluded a sample from the counts without deleting it.
  sql.defer_statement(R"(DELETE FROM token_sets WHERE id IN (
                 SELECT token_set FROM log
                 WHERE model = $1 AND revision <= $2 AND new_label IS NULL AND kept IS NULL))",
                      {model, revision});
  sql.defer_statement("DELETE FROM log WHERE model = $1 AND revision <= $2", {model, revision});
}

}  // namespace hamlet::storage
