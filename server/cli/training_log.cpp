#include <algorithm>
#include <ctime>
#include <string>

#include "classifier/text/format.hpp"
#include "server/cli/backend.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/listing.hpp"
#include "server/cli/terminal.hpp"
#include "server/service/arguments.hpp"

namespace hamlet::cli {
namespace {

std::string format_training(JsonItem training) {
  return format_text(
      "{} {} {} by {} through {}: {}{} {}", training.at("training").dump(),
      format_time(training.at("time")), get_string(training, "model"), training.at("user").dump(),
      get_string(training, "door"), format_counts(training, {"learned", "relabelled", "forgotten"}),
      training.value("undone", false) ? " (undone)" : "", get_string(training, "source"));
}

std::string format_undo_report(JsonItem report) {
  return format_text("Trainings undone: {}; messages: {}{}", report.at("trainings").dump(),
                     format_counts(report, {"forgotten", "relabelled", "restored", "unchanged"}),
                     report.contains("dry_run") ? " (dry run: nothing was changed)" : "");
}

/// Ignores the environment and the config file.
Parameters get_training_filter(const Settings& settings) {
  Parameters parameters = get_model_filter(settings);
  if (settings.is_on_command_line("user")) parameters["user"] = settings.user;
  if (settings.is_on_command_line("since")) {
    const std::int64_t start_time = std::time(nullptr) - settings.since.count();
    parameters["since"] = std::to_string(std::max<std::int64_t>(0, start_time));
  }
  return parameters;
}

}  // namespace

void run_trainings(const Settings& settings) {
  Request request{"GET", "/v1/trainings", get_training_filter(settings)};
  request.parameters["limit"] = std::to_string(settings.limit);
  print_items(settings, open_backend(settings, AccessMode::manage)->send_request(request),
              "trainings", format_training);
}

void run_undo(const Settings& settings) {
  Request request{"DELETE", "/v1/trainings", get_training_filter(settings)};
  if (!settings.operands.empty()) {
    if (settings.operands.size() > 1 || !request.parameters.empty()) {
      throw Error(ErrorCode::invalid_argument,
                  "Use hamlet undo TRAINING, or hamlet undo --user NAME --since AGE.");
    }
    append_text(request.path, "/{}", service::parse_training_id(settings.operands.front()));
  }
  if (settings.is_dry_run) request.parameters["dry_run"] = "true";
  print_items(settings, open_backend(settings, AccessMode::manage)->send_request(request), "",
              format_undo_report);
}

}  // namespace hamlet::cli
