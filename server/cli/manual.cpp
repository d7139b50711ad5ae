#include "server/cli/manual.hpp"

#include <vector>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/config_file.hpp"
#include "server/cli/options.hpp"

namespace hamlet::cli {
namespace {

std::vector<const Option*> get_command_line_options(const Command& command) {
  std::vector<const Option*> options;
  for (const OptionGroup& group : command.options) {
    for (const std::string_view name : group.names) {
      const Option* option = find_option(name);
      if (option->kind != OptionKind::secret) options.push_back(option);
    }
  }
  return options;
}

/// Escapes `text`, so that roff prints it literally.
std::string format_roff_line(std::string_view text) {
  std::string line = "\\&";
  for (const char& c : text) {
    if (c == '-' || c == '\\') line += '\\';
    line += c == '\\' ? 'e' : c;
  }
  return line + '\n';
}

std::string format_roff_section(const Command& command) {
  std::string text =
      format_text(".SS hamlet {} [OPTION...] {}\n{}.PP\n", command.name, command.operands,
                  format_roff_line(format_text("{}.", command.summary)));
  for (std::string_view rest = command.details; !rest.empty();) {
    const std::string_view line = ascii::take_until(rest, '\n');
    text +=
        line.empty() ? ".PP\n" : (line.starts_with(' ') ? ".br\n" : "") + format_roff_line(line);
  }
  for (const Option* option : get_command_line_options(command)) {
    text += ".TP\n.B " +
            format_roff_line(format_text("--{} {}", option->name, option->placeholder)) +
            format_roff_line(option->help);
  }
  return text;
}

}  // namespace

std::string generate_man_page() {
  std::string page = R"(.TH HAMLET 1
.SH NAME
hamlet \- a spam filter service
.SH SYNOPSIS
.B hamlet
COMMAND [OPTION...]
.SH COMMANDS
)";
  for (const Command& command : get_commands()) page += format_roff_section(command);
  return page + format_text(R"(.SH ENVIRONMENT
An option such as \-\-db can also be set as HAMLET_DB, or as db = ... in the config file.
.SH FILES
{}
.SH SEE ALSO
/usr/share/doc/hamlet/cli.md, and integrations.md there for mail servers.
)",
                            system_config_path);
}

std::string generate_bash_completion() {
  std::vector<std::string_view> commands;
  std::string cases;
  for (const Command& command : get_commands()) {
    commands.push_back(command.name);
    cases += format_text("    *:{}:-*) words='--help", command.name);
    for (const Option* option : get_command_line_options(command))
      cases += format_text(" --{}", option->name);
    cases += "' ;;\n";
  }
  // "-o default" makes bash complete file names when no word matches.
  return format_text(R"sh(_hamlet() {{
  local words=
  case $COMP_CWORD:${{COMP_WORDS[1]}}:$2 in
    1:*) words='{} --help --version' ;;
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _hamlet hamlet
)sh",
                     join_strings(commands, " "), cases);
}

}  // namespace hamlet::cli
