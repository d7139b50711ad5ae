#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "server/common/spool.hpp"
#include "server/service/model_name.hpp"
#include "server/service/warnings.hpp"
#include "storage/store.hpp"

namespace hamlet::service {

struct ModelReport {
  std::string name;
  // The model's own:
  PerLabel<std::int64_t> messages;  ///< User-labelled samples.
  PerLabel<std::int64_t> pseudo_labels;
  PerLabel<double> label_noise;
  std::int64_t tokens = 0;
  /// The samples that it lacks to give verdicts. A personal model needs none once the
  /// shared one is ready.
  PerLabel<std::int64_t> needs;
  std::vector<Warning> warnings;

  bool is_ready() const { return needs == PerLabel<std::int64_t>{}; }
};

/// Returns text such as "3 more ham and 10 more spam", less a label of which none is needed.
std::string describe_needs(const PerLabel<std::int64_t>& needs);

/// Throws Error if there is no such model.
ModelReport describe_model(Store& store, const ModelName& model);

std::vector<ModelReport> list_models(Store& store);

/// Returns a consistent copy of the whole database, as an SQLite file.
std::unique_ptr<Spool> create_backup(Store& store);

/// Throws Error for the shared model, and if there is no such model.
void delete_model(Store& store, const ModelName& model);

}  // namespace hamlet::service
