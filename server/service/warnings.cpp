#include "server/service/warnings.hpp"

#include <algorithm>
#include <ctime>

#include "classifier/model/hyperparameters.hpp"
#include "classifier/text/format.hpp"

namespace hamlet::service {
namespace {

std::optional<Warning> check_balance(const ModelSummary& model, Label label) {
  const PerLabel<std::int64_t>& counts = model.totals.messages;
  // Past the size of the calibration's sample, more of one label does no more harm.
  const std::int64_t other_count =
      std::min(counts[get_opposite(label)], hyperparameters.max_calibration_samples);
  if (other_count < hyperparameters.min_samples ||
      other_count <= hyperparameters.max_imbalance[label] * counts[label]) {
    return std::nullopt;
  }
  return Warning{
      format_text("too_little_{}", get_name(label)),
      format_text("Model \"{}\" has {} ham and {} spam, and that imbalance raises its error rate. "
                  "Upload at least {} more {} from your own mailboxes.",
                  model.name, counts.ham, counts.spam,
                  std::max(hyperparameters.min_samples, other_count / 2) - counts[label],
                  get_name(label))};
}

std::optional<Warning> check_domains(Store& store, const ModelSummary& model) {
  const auto make_warning = [&](std::string_view fault) {
    return Warning{"different_places",
                   format_text("Model \"{}\" {}. Upload recent ham and spam that your own server "
                               "received, such as an inbox and its Junk mailbox.",
                               model.name, fault)};
  };
  if (model.metadata.has_unmatched_labels()) {
    return make_warning(
        "has its ham and its spam addressed to different domains, so every verdict is unsure");
  }
  if (!model.metadata.can_classify()) return std::nullopt;
  if (const std::optional<std::string> domain = find_drifted_domain(store, model.name)) {
    return make_warning(format_text(
        "has too little ham addressed to the domains that receive {:.0f}% of your traffic, such as "
        "{}, so it reports their spam as unsure",
        100 * (1 - store.traffic.get_stats(model.name).known_share), *domain));
  }
  if (model.metadata.calibration.matched_share < hyperparameters.min_matched_share) {
    return make_warning(
        "has most of its ham and most of its spam addressed to different domains, so it misses "
        "spam");
  }
  return std::nullopt;
}

std::optional<Warning> check_label_noise(const ModelSummary& model) {
  double sample_count = 0;
  double wrong_count = 0;
  for (const Label label : both_labels) {
    const auto count = static_cast<double>(model.metadata.user_label_counts[label]);
    sample_count += count;
    wrong_count += count * model.metadata.calibration.label_noise[label];
  }
  if (wrong_count < std::max(hyperparameters.min_reported_wrong_labels,
                             hyperparameters.min_reported_noise * sample_count)) {
    return std::nullopt;
  }
  return Warning{
      "labels_in_doubt",
      format_text("About {:.0f}% of the labels in model \"{}\" look wrong, which makes it "
                  "miss spam. Go through the likely mislabelled messages in its "
                  "evaluation, and upload them again under the right label.",
                  100 * wrong_count / sample_count, model.name)};
}

}  // namespace

std::vector<Warning> list_warnings(Store& store, std::string_view model) {
  // A user's samples may be few and imbalanced, as long as the shared model has the rest.
  std::optional<ModelSummary> summary = store.models.find_summary(shared_model);
  if (model != shared_model) {
    if (summary->metadata.can_classify()) return {};
    summary = store.models.find_summary(model);
  }
  if (!summary) return {};

  std::vector<Warning> warnings;
  for (const std::optional<Warning>& warning :
       {check_balance(*summary, Label::ham), check_balance(*summary, Label::spam),
        check_domains(store, *summary)}) {
    if (warning) warnings.push_back(*warning);
  }
  // Any of those makes correct labels look wrong too.
  if (const auto noise = check_label_noise(*summary); noise && warnings.empty()) {
    warnings.push_back(*noise);
  }
  return warnings;
}

std::optional<std::string> find_drifted_domain(Store& store, std::string_view model) {
  const TrafficStats stats = store.traffic.get_stats(model);
  if (!stats.has_drifted(std::time(nullptr))) return std::nullopt;
  const std::optional<ModelView> view =
      store.models.look_up(model, {&stats.unknown_domain_token, 1});
  if (!view || view->frequencies.counts.front().ham >= hyperparameters.min_domain_samples) {
    return std::nullopt;
  }
  return stats.unknown_domain;
}

}  // namespace hamlet::service
