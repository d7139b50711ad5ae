#include "storage/model_store.hpp"

namespace hamlet::storage {

std::optional<ModelRow> ModelStore::find_row(std::string_view model) {
  std::optional<ModelRow> row;
  database_.read([&](Transaction& transaction) { row = find_model(transaction.sql, model); });
  return row;
}

std::vector<ModelRow> ModelStore::list_rows() {
  std::vector<ModelRow> rows;
  database_.read([&](Transaction& transaction) { rows = list_models_since(transaction.sql, 0); });
  return rows;
}

std::optional<ModelSummary> ModelStore::find_summary(std::string_view model) {
  if (!is_in_memory(model)) {
    const std::optional<ModelRow> row = find_row(model);
    if (!row) return std::nullopt;
    if (row->vocabulary_known) return ModelSummary{row->name, row->totals, row->metadata};
  }
  return look_up(model, {}).transform([&](const ModelView& view) {
    return ModelSummary{std::string(model), view.frequencies.totals, view.metadata};
  });
}

std::vector<ModelSummary> ModelStore::list_summaries() {
  std::vector<ModelSummary> summaries;
  for (const ModelRow& row : list_rows()) {
    const auto summary = row.vocabulary_known ? ModelSummary{row.name, row.totals, row.metadata}
                                              : find_summary(row.name);
    if (summary) summaries.push_back(*summary);
  }
  return summaries;
}

BatchOutcome ModelStore::preview_batch(const WriteBatch& batch, PreviewState& state) {
  BatchOutcome result;
  database_.read([&](Transaction& transaction) {
    result = storage::preview_batch(transaction.sql, find_model_id(transaction.sql, batch.model),
                                    batch, state);
  });
  return result;
}

std::optional<ModelRow> ModelStore::set_calibration(std::string_view model, const Fit& fit) {
  return writer_.update_row(model, [&](Connection& sql, ModelRow& row, const Counts& counts) {
    SampleTable samples(sql, row.id);
    const std::optional<Calibration> calibration = fit(row, samples, counts);
    if (!calibration) return false;
    row.metadata.calibration = *calibration;
    row.calibrated_revision = row.revision;
    return true;
  });
}

std::optional<Label> ModelStore::find_user_label(std::string_view model, const Digest& id) {
  const auto found =
      read_samples(model, [&](SampleTable& samples) { return samples.find_samples({&id, 1}); });
  return found.empty() ? std::nullopt : get_user_label(&found.at(id));
}

void ModelStore::for_each_sample(std::string_view model,
                                 const std::function<void(const Sample&, ModelView)>& visit) {
  database_.read_unmonitored([&](Transaction& transaction) {
    const std::optional<ModelRow> row = find_model(transaction.sql, model);
    if (!row) return;
    const Counts counts = load_counts(transaction.sql, *row);
    SampleTable(transaction.sql, row->id).for_each_sample([&](const Sample& sample) {
      visit(sample, {counts.look_up(sample.tokens), row->metadata});
    });
  });
}

std::vector<ModelCheck> ModelStore::check_models() {
  std::vector<ModelCheck> checks;
  for (const ModelRow& listed : list_rows()) {
    try {
      database_.read_unmonitored([&](Transaction& transaction) {
        const std::optional<ModelRow> row = find_model(transaction.sql, listed.name);
        if (row) checks.push_back(check_counts(transaction.sql, *row));
      });
    } catch (const Error& error) {
      if (error.get_code() != ErrorCode::invalid_database) throw;
      checks.push_back({listed.name, {}, {error.what()}});
    }
  }
  return checks;
}

}  // namespace hamlet::storage
