#include <optional>
#include <string>

#include "classifier/text/format.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/sources.hpp"
#include "server/cli/terminal.hpp"
#include "server/service/json.hpp"
#include "server/training/corpus_evaluation.hpp"
#include "storage/error.hpp"

namespace hamlet::cli {
namespace {

using service::EvaluationReport;

constexpr std::size_t default_candidate_count = 20;

void print_rate(std::string_view name, const Rate& rate) {
  print_line(format_text("{:19}{:.2f}%  ({} of {}; 95% interval {:.2f}% to {:.2f}%)", name,
                         100 * rate.share, rate.count, rate.total, 100 * rate.low,
                         100 * rate.high));
}

std::string format_cutoff_recommendation(const EvaluationReport& report) {
  const double max_rate = report.max_false_positive_rate;
  if (const std::optional<RocPoint>& point = report.recommended_cutoff) {
    return format_text(
        "--spam-cutoff {} would give at most {:g}% false positives and {:.2f}% false negatives.",
        point->cutoff, 100 * max_rate, 100 * point->false_negative_rate);
  }
  if (report.messages.ham < get_min_ham_count(max_rate)) {
    return format_text("Finding the cut-off for {:g}% false positives requires at least {} ham.",
                       100 * max_rate, get_min_ham_count(max_rate));
  }
  return format_text(
      "No cut-off gives as few as {:g}% false positives. Check the labels of the ham.",
      100 * max_rate);
}

void print_metrics(const EvaluationReport& report) {
  const Evaluation& evaluation = report.evaluation;
  print_line(format_text("Prior {}; spam at {} and above, ham at {} and below.", report.prior,
                         report.cutoffs.spam, report.cutoffs.ham));
  print_line("");
  print_line(format_text("{:19}{:.4f}%", "1-ROCA", 100 * evaluation.roca_error));
  print_rate("False positives", evaluation.false_positive_rate);
  print_rate("False negatives", evaluation.false_negative_rate);
  print_rate("Unsure", evaluation.unsure);
  print_line(format_text("{:19}{:.4f}", "Calibration error", evaluation.calibration_error));
  print_line("");
  print_line(format_cutoff_recommendation(report));
  print_line("");
  print_line("Spam base rate   Precision   Lower bound");
  for (const auto& [base_rate, precision, lower_bound] : evaluation.precision) {
    print_line(format_text("{:13.0f}% {:10.1f}% {:12.1f}%", 100 * base_rate, 100 * precision,
                           100 * lower_bound));
  }
}

void print_mislabel_candidates(const EvaluationReport& report) {
  if (report.likely_mislabelled.empty()) return;
  print_line("");
  print_line(
      "Most likely mislabelled (label, probability of spam, id, Message-ID, date, location):");
  for (const service::MislabelCandidate& candidate : report.likely_mislabelled) {
    print_line(format_text(
        "{:4} {:.4f} {} {} {} {}", get_name(candidate.label), candidate.posterior.probability,
        to_string(candidate.id), candidate.message_id.empty() ? "-" : candidate.message_id,
        candidate.date ? format_date(*candidate.date) : "-", candidate.location));
  }
  print_line("Correct one with hamlet label, or remove it with hamlet forget --id ID.");
}

void reject_ignored_options(const Settings& settings,
                            std::initializer_list<std::string_view> options,
                            std::string_view reason) {
  for (const std::string_view option : options) {
    if (settings.is_on_command_line(option)) {
      throw Error(ErrorCode::invalid_argument,
                  format_text("--{} would be ignored: {}", option, reason));
    }
  }
}

/// Also returns a description of the evaluation method.
std::pair<EvaluationReport, std::string> compute_report(const Settings& settings, Sources sources) {
  const service::ClassifierConfig& classifier_config = settings.serve.classifier_config;
  const training::EvaluationVisitor visitor{print_skipped, show_progress};
  service::EvaluationRequest request = settings.evaluation;
  if (sources.empty()) {
    reject_ignored_options(
        settings,
        {"no-learning", "attached", "charset", "label-column", "text-column", "subject-column"},
        "it needs a CORPUS, or --ham and --spam.");
  } else if (!settings.is_holdout_evaluation) {
    reject_ignored_options(
        settings, {"db", "model", "mislabelled"},
        "a corpus is evaluated from an empty model. To use yours, add --no-learning.");
    return {evaluate_online(sources, settings.corpus_options, classifier_config, request, visitor),
            "before training on it, from an empty model"};
  }
  request.model = settings.get_model();
  if (!request.mislabelled && !settings.prints_json) request.mislabelled = default_candidate_count;
  StoreOptions options = settings.serve.store;
  options.residency = Residency::loaded;
  Store store(options);
  if (sources.empty()) {
    return {evaluate_model(store, classifier_config, request),
            format_text("by the model {} with that sample left out", request.model.str())};
  }
  return {
      evaluate_unseen(store, sources, settings.corpus_options, classifier_config, request, visitor),
      "by the model " + request.model.str()};
}

}  // namespace

void run_evaluate(const Settings& settings) {
  std::vector<corpus::Source> sources;
  for (const Label label : both_labels) add_sources(sources, settings.paths[label], label);
  add_sources(sources, settings.operands);
  add_sources(sources, settings.labelled_paths);
  auto [report, method] = compute_report(settings, sources);
  if (settings.prints_json) {
    print_line(to_json(report));
    return;
  }
  print_line(format_text("{} ham and {} spam, each classified {}.", report.messages.ham,
                         report.messages.spam, method));
  print_metrics(report);
  if (!settings.evaluation.mislabelled &&
      report.contradicted_count < std::ssize(report.likely_mislabelled)) {
    report.likely_mislabelled.resize(report.contradicted_count);
  }
  print_mislabel_candidates(report);
  print_warnings(report.model, report.warnings);
}

}  // namespace hamlet::cli
