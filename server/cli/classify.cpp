#include <optional>
#include <string>
#include <utility>

#include "classifier/text/format.hpp"
#include "server/cli/backend.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/terminal.hpp"
#include "server/service/json.hpp"
#include "server/service/models.hpp"

namespace hamlet::cli {
namespace {

using service::Classification;

/// The terms sum to the log-odds.
std::string format_explanation(const service::Explanation& explanation) {
  std::string text =
      format_text("prior {:+.2f}, baseline {:+.2f}", explanation.prior, explanation.intercept);
  for (const auto& term : explanation.tokens) {
    append_text(text, ", {} {:+.2f}", service::format_json_string(term.token), term.weight);
  }
  return text + format_text(", other {:+.2f}", explanation.other);
}

std::string format_classification(const corpus::Location& location, const Classification& result) {
  std::string line =
      format_text("{:6} {:.4f} {} {}", get_name(result.verdict), result.posterior.probability,
                  to_string(result.id), to_string(location));
  if (result.reason) append_text(line, " | reason {}", get_name(*result.reason));
  if (result.rule) append_text(line, " | rule {} of {}", result.rule->sender, result.rule->model);
  if (result.explanation) line += " | " + format_explanation(*result.explanation);
  return line;
}

void print_model_diagnostics(const Classification& result, const std::string& requested_model) {
  if (result.model != requested_model) {
    print_diagnostic(format_text("The model {} does not exist. Using the model {}.",
                                 requested_model, result.model));
  }
  if (!result.is_ready()) {
    print_diagnostic(format_text("Every verdict is unsure until the model is trained on {}.",
                                 service::describe_needs(result.needs)));
  }
}

}  // namespace

void run_classify(const Settings& settings) {
  std::vector<corpus::Source> sources;
  add_sources(sources,
              settings.operands.empty() ? std::vector<std::string>{"-"} : settings.operands);
  bool is_first = true;
  const auto print_result = [&](const corpus::Location& location, std::optional<Label> /*label*/,
                                const Classification& result) {
    if (std::exchange(is_first, false)) print_model_diagnostics(result, settings.get_model().str());
    print_line(settings.prints_json ? service::to_json(location, result)
                                    : format_classification(location, result));
  };
  open_backend(settings, AccessMode::classify)
      ->classify_messages(sources, {print_result, print_skipped, show_progress});
}

}  // namespace hamlet::cli
