#include <csignal>
#include <exception>
#include <string>
#include <vector>

#include <sysexits.h>

#include "server/cli/arguments.hpp"
#include "server/cli/exit_status.hpp"
#include "server/cli/terminal.hpp"

namespace hamlet::cli {
namespace {

/// Returns the exit status of `function`, and reports any exception that it throws.
int run_and_report(const auto& function) {
  try {
    function();
    hide_progress();
    flush_output();
    return EX_OK;
  } catch (const std::exception&) {
    return report_error(to_error(std::current_exception()));
  }
}

int run_program(const std::vector<std::string>& arguments) {
  const Command* command = find_command(arguments);
  const bool is_filter = command != nullptr && command->run == run_filter;
  // A failed write must return an error: an MTA bounces the message if a signal kills its filter.
  std::signal(SIGXFSZ, SIG_IGN);
  if (is_filter) std::signal(SIGPIPE, SIG_IGN);

  const int status = run_and_report([&] {
    if (const auto invocation = parse_arguments(arguments)) {
      invocation->command->run(load_settings(*invocation));
    }
  });
  if (status == EX_OK || !is_filter) return status;
  run_and_report(copy_unfiltered_message);
  return EX_TEMPFAIL;
}

}  // namespace
}  // namespace hamlet::cli

int main(int argc, char** argv) { return hamlet::cli::run_program({argv + 1, argv + argc}); }
