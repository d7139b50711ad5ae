#include "server/cli/backend.hpp"

#include <pwd.h>
#include <unistd.h>

namespace hamlet::cli {

std::string get_training_user(const Settings& settings) {
  if (!settings.user.empty() || !settings.get_model().is_shared()) return settings.user;
  const passwd* account = getpwuid(getuid());  // NOLINT(concurrency-mt-unsafe): one caller.
  return account ? account->pw_name : "";
}

Parameters get_training_parameters(const Settings& settings) {
  return {{"model", settings.get_model().str()}, {"user", get_training_user(settings)}};
}

void merge_report(TrainingReport& total, const TrainingReport& report) {
  total.id = total.count_messages() == 0 ? report.id : std::nullopt;
  total.training_id = total.count_messages() == 0 ? report.training_id : std::nullopt;
  total.learned += report.learned;
  total.relabelled += report.relabelled;
  total.duplicates += report.duplicates;
  total.forgotten += report.forgotten;
  total.unknown += report.unknown;
  total.skipped += report.skipped;
  total.warnings = report.warnings;
}

}  // namespace hamlet::cli
