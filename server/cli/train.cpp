#include <chrono>

#include <malloc.h>

#include "classifier/text/format.hpp"
#include "server/cli/backend.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/terminal.hpp"
#include "server/service/json.hpp"

namespace hamlet::cli {
namespace {

std::string format_report_counts(const TrainingReport& report) {
  if (report.action == TrainingAction::forget) {
    return format_text("{} forgotten, {} unknown", report.forgotten, report.unknown);
  }
  return format_text("{} learned, {} relabelled, {} duplicates", report.learned, report.relabelled,
                     report.duplicates);
}

void print_report(const Settings& settings, const TrainingReport& report) {
  if (settings.prints_json) {
    print_line(service::to_json(report));
    return;
  }
  for (const corpus::Skipped& problem : report.problems) print_skipped(problem);
  if (const std::int64_t unlisted = report.skipped - std::ssize(report.problems); unlisted > 0) {
    print_diagnostic(format_text("Skipped {} more.", unlisted));
  }
  print_line(format_text("{}: {}, {} skipped{}", report.model, format_report_counts(report),
                         report.skipped, report.dry_run ? " (dry run: nothing was changed)" : ""));
  print_warnings(report.model, report.warnings);
}

TrainingReport request_report(Backend& backend, const Request& request) {
  return service::from_json<TrainingReport>(backend.send_request(request));
}

/// If a corpus cannot be read to its end, prints the partial report before the error.
void train_and_print(const Settings& settings, TrainingAction action, Sources sources) try {
  const AccessMode mode = action == TrainingAction::learn ? AccessMode::train : AccessMode::manage;
  const TrainingReport report = open_backend(settings, mode)->train_model(action, sources);
  print_report(settings, report);
} catch (const Error& error) {
  if (corpus::is_input_error(error.get_code()) && !error.get_details().empty()) {
    print_report(settings, service::from_json<TrainingReport>(error.get_details()));
  }
  throw;
}

void forget_paths(const Settings& settings) {
  std::vector<corpus::Source> sources;
  add_sources(sources, settings.operands);
  train_and_print(settings, TrainingAction::forget, sources);
}

void forget_ids(const Settings& settings) {
  if (settings.is_dry_run) {
    throw Error(ErrorCode::invalid_argument,
                "--dry-run does not work with --id. Nothing was forgotten.");
  }
  const auto backend = open_backend(settings, AccessMode::manage);
  const Parameters parameters = get_training_parameters(settings);
  TrainingReport total{.action = TrainingAction::forget, .model = settings.get_model().str()};
  for (const Digest& id : settings.ids) {
    merge_report(total,
                 request_report(*backend, {"DELETE", "/v1/messages/" + to_string(id), parameters}));
  }
  print_report(settings, total);
}

void prune_model(const Settings& settings) {
  using Days = std::chrono::duration<double, std::chrono::days::period>;
  const auto& [age, newest] = settings.retention;
  Request request{"POST", "/v1/prune", {{"model", settings.get_model().str()}}};
  if (age) request.parameters["older_than_days"] = format_text("{}", Days(*age).count());
  if (newest) request.parameters["keep_newest"] = std::to_string(*newest);
  if (settings.is_dry_run) request.parameters["dry_run"] = "true";
  const auto backend = open_backend(settings, AccessMode::manage);
  print_report(settings, request_report(*backend, request));
}

/// Each batch frees megabytes that the next one would otherwise page-fault in again.
void retain_freed_memory() {
  mallopt(M_TRIM_THRESHOLD, 32 * 1024 * 1024);  // NOLINT(concurrency-mt-unsafe): no thread yet.
  mallopt(M_MMAP_THRESHOLD, 4 * 1024 * 1024);   // NOLINT(concurrency-mt-unsafe)
}

}  // namespace

void run_train(const Settings& settings) {
  std::vector<corpus::Source> sources;
  for (const Label label : both_labels) add_sources(sources, settings.paths[label], label);
  add_sources(sources, settings.labelled_paths);
  if (sources.empty()) {
    throw Error(ErrorCode::invalid_argument,
                "Specify the training data: --ham PATH, --spam PATH or --labelled PATH, with - for "
                "standard input.");
  }
  retain_freed_memory();
  train_and_print(settings, TrainingAction::learn, sources);
}

void run_label(const Settings& settings) {
  const std::span<const std::string> operands = settings.operands;
  if (operands.size() < 2 || !parse_label(operands[0])) {
    throw Error(ErrorCode::invalid_argument,
                "Use hamlet label ham ID..., or hamlet label spam ID...");
  }
  std::vector<Digest> ids;
  for (const std::string& text : operands.subspan(1)) ids.push_back(service::parse_id(text));
  const auto backend = open_backend(settings, AccessMode::manage);
  const std::string body = format_text(R"({{"label":"{}"}})", operands[0]);
  const Parameters parameters = get_training_parameters(settings);
  for (const Digest& id : ids) {
    print_report(settings, request_report(*backend, {"PUT", "/v1/messages/" + to_string(id),
                                                     parameters, body}));
  }
}

void run_forget(const Settings& settings) {
  const bool has_paths = !settings.operands.empty();
  const bool has_ids = !settings.ids.empty();
  // A retention limit in the config file must not turn `hamlet forget message.eml` into pruning.
  const bool has_explicit_limit =
      settings.is_on_command_line("older-than") || settings.is_on_command_line("keep-newest");
  if (has_paths && !has_ids && !has_explicit_limit) {
    forget_paths(settings);
  } else if (!has_paths && has_ids && !has_explicit_limit) {
    forget_ids(settings);
  } else if (!has_paths && !has_ids && (settings.retention.age || settings.retention.newest)) {
    prune_model(settings);
  } else {
    throw Error(ErrorCode::invalid_argument,
                "Specify the messages to forget in one way: PATH (- for standard input), --id, or "
                "--older-than and --keep-newest.");
  }
}

}  // namespace hamlet::cli
