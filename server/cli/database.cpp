#include <string>
#include <utility>
#include <vector>

#include "classifier/text/format.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/terminal.hpp"
#include "server/service/json.hpp"
#include "server/service/models.hpp"
#include "storage/error.hpp"

namespace hamlet::cli {
namespace {

std::string format_totals(const PerLabel<std::int64_t>& messages, std::int64_t tokens) {
  return format_text("{} ham, {} spam, {} tokens", messages.ham, messages.spam, tokens);
}

void list_models(const Settings& settings) {
  Store store(settings.serve.store);
  const std::vector<service::ModelReport> models = service::list_models(store);
  if (settings.prints_json) {
    print_line(service::to_json(models));
    return;
  }
  for (const service::ModelReport& model : models) {
    const std::string needs = "; needs " + service::describe_needs(model.needs);
    print_line(format_text("{}: {}{}", model.name, format_totals(model.messages, model.tokens),
                           model.is_ready() ? "" : needs));
    if (const auto [ham, spam] = model.pseudo_labels; ham + spam > 0) {
      print_line(format_text("  self-trained: {} ham, {} spam", ham, spam));
    }
    print_warnings(model.name, model.warnings);
  }
}

void delete_model(const Settings& settings, const service::ModelName& model) {
  Store store(settings.serve.store);
  service::delete_model(store, model);
  print_diagnostic(format_text("Deleted the model {}.", model.str()));
}

void copy_database(const std::string& source, const std::string& target) {
  Store store({.location = source});
  try {
    store.database.copy_to(target);
  } catch (const Error& error) {
    const ErrorCode code = error.get_code();
    if (code != ErrorCode::invalid_database && code != ErrorCode::empty_database) throw;
    throw Error(ErrorCode::cannot_create, error.what());
  }
  print_line(format_text("Copied {} to {}", redact_location(source), redact_location(target)));
}

}  // namespace

void run_models(const Settings& settings) {
  const std::vector<std::string>& operands = settings.operands;
  if (operands.empty() || (operands.size() == 1 && operands[0] == "list")) {
    list_models(settings);
  } else if (operands.size() == 2 && operands[0] == "delete") {
    delete_model(settings, service::ModelName(operands[1]));
  } else {
    throw Error(ErrorCode::invalid_argument,
                "Use hamlet models list, or hamlet models delete NAME.");
  }
}

void run_backup(const Settings& settings) {
  if (settings.operands.size() != 1 || settings.operands[0] == "-") {
    throw Error(ErrorCode::invalid_argument, "Specify one new file: hamlet backup FILE.");
  }
  copy_database(settings.serve.store.location, settings.operands[0]);
}

void run_copy(const Settings& settings) {
  const std::vector<std::string>& operands = settings.operands;
  if (operands.size() == 1) {
    copy_database(settings.serve.store.location, operands[0]);
  } else if (operands.size() == 2 && !settings.is_on_command_line("db")) {
    copy_database(operands[0], operands[1]);
  } else {
    throw Error(ErrorCode::invalid_argument,
                "Use hamlet copy FROM TO, or hamlet copy --db FROM TO.");
  }
}

void run_check(const Settings& settings) {
  bool is_consistent = true;
  for (const storage::ModelCheck& model : Store(settings.serve.store).models.check_models()) {
    print_line(format_text("{}: {} ({})", model.name, model.faults.empty() ? "ok" : "DAMAGED",
                           format_totals(model.recounted.messages, model.recounted.vocabulary)));
    for (const std::string& fault : model.faults) print_line("  " + fault);
    is_consistent = is_consistent && model.faults.empty();
  }
  if (!is_consistent) {
    throw Error(ErrorCode::invalid_input,
                "The counts differ from the stored messages. Restore a backup with hamlet copy, "
                "or train a new database.");
  }
}

}  // namespace hamlet::cli
