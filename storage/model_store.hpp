#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "storage/model_writer.hpp"
#include "storage/stored_counts.hpp"

namespace hamlet {

struct ModelSummary {
  std::string name;
  Totals totals;
  ModelMetadata metadata;
};

namespace storage {

/// Writes, looks up and scans the models in a database. Threads may share it.
class ModelStore {
 public:
  ModelStore(Database& database, ModelReader& reader, ModelWriter& writer)
      : database_(database), reader_(reader), writer_(writer) {}

  /// Whether look_up() would answer without waiting for the database.
  bool is_in_memory(std::string_view model) const { return reader_.is_in_memory(model); }

  /// Returns nullopt if there is no such model.
  std::optional<ModelView> look_up(std::string_view model, std::span<const Token> tokens) {
    return reader_.look_up(model, tokens);
  }
  std::optional<ModelSummary> find_summary(std::string_view model);
  std::vector<ModelSummary> list_summaries();

  /// These two read the database, and not the cache.
  std::optional<ModelRow> find_row(std::string_view model);
  std::vector<ModelRow> list_rows();

  /// Applies the mutations in order and atomically, and returns once they are durable. Storing a
  /// sample creates the model if necessary.
  WriteResult write_batch(WriteBatch batch, ApplyMode mode = ApplyMode::sync) {
    return writer_.write_batch(std::move(batch), mode);
  }
  BatchOutcome preview_batch(const WriteBatch& batch, PreviewState& state);

  /// Calls `fit` under the write lock, with samples and counts of one revision, and stores the
  /// calibration that it returns, if any. Returns the model's row, if the model exists.
  using Fit =
      std::function<std::optional<Calibration>(const ModelRow&, SampleTable&, const Counts&)>;
  std::optional<ModelRow> set_calibration(std::string_view model, const Fit& fit);

  /// Returns `read(samples)` on a snapshot of the model's samples, which are none if it is missing.
  template <typename Read>
  auto read_samples(std::string_view model, Read read) {
    std::invoke_result_t<Read, SampleTable&> result;
    database_.read([&](Transaction& transaction) {
      SampleTable samples(transaction.sql, find_model_id(transaction.sql, model));
      result = std::invoke(read, samples);
    });
    return result;
  }

  std::optional<Label> find_user_label(std::string_view model, const Digest& id);

  /// Visits each sample with the model's view of it, on one snapshot. Training can go on meanwhile.
  void for_each_sample(std::string_view model,
                       const std::function<void(const Sample&, ModelView)>& visit);

  /// Recounts every model from its samples.
  std::vector<ModelCheck> check_models();

 private:
  Database& database_;
  ModelReader& reader_;
  ModelWriter& writer_;
};

}  // namespace storage
}  // namespace hamlet
