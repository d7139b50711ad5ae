#include "tests/server/cli/workspace.hpp"

#include <doctest/doctest.h>

#include "classifier/text/ascii.hpp"
#include "tests/support/process.hpp"
#include "tests/support/sample_mail.hpp"

namespace hamlet::test {

bool CommandResult::has_outcome(int expected_status, std::string_view expected_error) const {
  if (status == expected_status && contains_text(errors, expected_error)) return true;
  MESSAGE("exit status ", status, ": ", errors);
  return false;
}

bool contains_text(std::string_view text, std::string_view substring) {
  return text.contains(substring);
}

Strings split_lines(std::string_view text) {
  Strings lines;
  while (!text.empty()) lines.emplace_back(ascii::take_until(text, '\n'));
  return lines;
}

Workspace::Workspace() {
  for (const Label label : both_labels) {
    create_file(std::string(get_name(label)) + ".mbox", make_sample_mbox(label, 12));
    create_file(std::string(get_name(label)) + ".eml", make_sample_mail(label, 1000));
  }
}

CommandResult Workspace::run_command(const std::string& command, std::string_view input) const {
  Process shell({"sh", "-c", R"(cd "$0" && PATH="${1%/*}:$PATH" && eval "$2")",
                 directory_.get_path(), get_hamlet_path(), command},
                {}, input);
  const int status = shell.wait();
  return {status, shell.read_stdout(), shell.read_stderr()};
}

std::string Workspace::get_output(const std::string& command, std::string_view input) const {
  const CommandResult result = run_command(command, input);
  REQUIRE_MESSAGE(result.status == 0, command, ": ", result.errors);
  return result.output;
}

}  // namespace hamlet::test
