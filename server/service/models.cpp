#include "server/service/models.hpp"

#include "classifier/model/verdict.hpp"
#include "classifier/text/format.hpp"
#include "server/service/temporary_database.hpp"
#include "storage/error.hpp"

namespace hamlet::service {
namespace {

[[noreturn]] void reject_unknown_model(const ModelName& model) {
  throw Error(ErrorCode::not_found,
              format_text("There is no model called {}. Training under that name creates it; "
                          "until then the shared model answers for it.",
                          model.str()));
}

ModelReport make_model_report(Store& store, const ModelSummary& model) {
  const bool shared_is_ready =
      is_ready(store.models.find_summary(shared_model).value().metadata.user_label_counts);
  return {.name = model.name,
          .messages = model.metadata.user_label_counts,
          .pseudo_labels = model.metadata.pseudo_label_counts,
          .label_noise = model.metadata.calibration.label_noise,
          .tokens = model.totals.vocabulary,
          .needs = shared_is_ready ? PerLabel<std::int64_t>{}
                                   : count_missing_samples(model.metadata.user_label_counts),
          .warnings = list_warnings(store, model.name)};
}

}  // namespace

std::string describe_needs(const PerLabel<std::int64_t>& needs) {
  std::string text;
  for (const Label label : both_labels) {
    if (needs[label] <= 0) continue;
    text += format_text("{}{} more {}", text.empty() ? "" : " and ", needs[label], get_name(label));
  }
  return text;
}

ModelReport describe_model(Store& store, const ModelName& model) {
  const std::optional<ModelSummary> summary = store.models.find_summary(model.str());
  if (!summary) reject_unknown_model(model);
  return make_model_report(store, *summary);
}

std::vector<ModelReport> list_models(Store& store) {
  std::vector<ModelReport> reports;
  for (const ModelSummary& model : store.models.list_summaries())
    reports.push_back(make_model_report(store, model));
  return reports;
}

std::unique_ptr<Spool> create_backup(Store& store) {
  const TemporaryDatabase copy;
  const std::string path = copy.get_options().location;
  store.database.copy_to(path);
  return std::make_unique<Spool>(path);
}

void delete_model(Store& store, const ModelName& model) {
  if (model.is_shared()) {
    throw Error(ErrorCode::invalid_argument,
                "The shared model cannot be deleted. Forget its messages, or start a new "
                "database.");
  }
  if (!store.drop_model(model.str())) reject_unknown_model(model);
}

}  // namespace hamlet::service
