#include "server/cli/arguments.hpp"

#include <algorithm>
#include <memory>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "classifier/text/format.hpp"
#include "server/cli/manual.hpp"
#include "server/cli/terminal.hpp"
#include "storage/error.hpp"

namespace hamlet::cli {
namespace {

/// Prints placeholders and operands as the command and option tables spell them.
class HelpFormatter : public CLI::Formatter {
 public:
  explicit HelpFormatter(const Command& command) : command_(command) { column_width(30); }

  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return format_text("Usage: hamlet {} [OPTION...] {}\n", command_.name, command_.operands);
  }
  std::string make_positionals(const CLI::App* /*app*/) const override { return {}; }
  std::string make_option_opts(const CLI::Option* option) const override {
    return ' ' + option->get_type_name();
  }

 private:
  const Command& command_;
};

void print_overview() {
  print_line("Hamlet, a spam filter service");
  print_line("Usage: hamlet COMMAND [OPTION...]");
  print_line("");
  for (const Command& command : get_commands()) {
    print_line(format_text("  {:10}{}", command.name, command.summary));
  }
  print_line("");
  print_line(
      "hamlet COMMAND --help lists a command's options; hamlet --version prints the version.");
  print_line("To begin: hamlet train --ham PATH --spam PATH, then hamlet classify PATH.");
}

/// For error messages: the rest of `argument` may be a secret, or a URL with a password.
std::string_view strip_value(std::string_view argument) {
  return argument.substr(0, argument.find_first_of("=:"));
}

CLI::Option* add_option_to_parser(const Option& option, CLI::App& app) {
  const std::string name = format_text("--{}", option.name);
  if (option.kind == OptionKind::flag) return app.add_flag(name)->description(option.help);
  CLI::Option* parser_option = app.add_option(name, CLI::callback_t{}, option.help);
  parser_option->type_name(std::string(option.placeholder))->take_all();
  return option.kind == OptionKind::list ? parser_option->expected(1, -1)->allow_extra_args()
                                         : parser_option;
}

/// For the two commands to which users often pass a bare path.
std::string_view get_operand_hint(const Command& command) {
  if (command.name == "train") return "Put --ham, --spam or --labelled before it. ";
  return command.name == "filter" ? "Pass the message on standard input. " : "";
}

void reject_unknown_arguments(const Command& command,
                              const std::vector<std::string>& unknown_arguments) {
  for (const std::string& argument : unknown_arguments) {
    if (argument == "--") continue;
    const bool is_option = argument.starts_with('-');
    throw Error(ErrorCode::invalid_argument,
                format_text("{0} takes no {1} '{2}'. {3}See hamlet {0} --help.", command.name,
                            is_option ? "option" : "operand", strip_value(argument),
                            is_option ? "" : get_operand_hint(command)));
  }
}

OptionValues get_option_values(const CLI::App& app) {
  OptionValues option_values;
  for (const Option& option : get_options()) {
    const std::string name = format_text("--{}", option.name);
    const CLI::Option* parsed = app.get_option_no_throw(name);
    if (!parsed || parsed->empty()) continue;
    if (option.kind == OptionKind::secret) {
      throw Error(ErrorCode::invalid_argument,
                  format_text("Other users can read a command line. Put the token in "
                              "{}, or in a file named by {}-file.",
                              get_variable_name(option), name));
    }
    // CLI11 would read `--db --dry-run` as a database of that name.
    const std::string& value = parsed->results().front();
    if (value.starts_with("--") && find_option(value.substr(2)) != nullptr) {
      throw Error(ErrorCode::invalid_argument,
                  format_text("{} needs its {}.", name, option.placeholder));
    }
    option_values[option.name] = {parsed->results(), name};
  }
  return option_values;
}

std::optional<Invocation> parse_command(const Command& command,
                                        std::vector<std::string> arguments) {
  CLI::App app{std::string(command.summary)};
  app.formatter(std::make_shared<HelpFormatter>(command))->allow_extras();
  app.set_help_flag("-h,--help", "Print this help");
  app.footer(
      format_text("{}\n\nAn option such as --db can also be set as HAMLET_DB, or as db = ... in "
                  "the config file.",
                  command.details));
  for (const auto& [title, names] : command.options) {
    for (const std::string_view name : names) {
      const Option& option = *find_option(name);
      add_option_to_parser(option, app)
          ->group(option.kind == OptionKind::secret ? "" : std::string(title));
    }
  }
  Invocation invocation{.command = &command};
  if (!command.operands.empty()) app.add_option("operands", invocation.operands);

  try {
    std::ranges::reverse(arguments);  // CLI11 expects reverse order.
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    write_output(app.help());
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw Error(ErrorCode::invalid_argument,
                format_text("{}. See hamlet {} --help.", error.what(), command.name));
  }
  invocation.option_values = get_option_values(app);
  reject_unknown_arguments(command, app.remaining());
  return invocation;
}

}  // namespace

const Command* find_command(const std::vector<std::string>& arguments) {
  for (const std::string& argument : arguments) {
    const auto found = std::ranges::find(get_commands(), argument, &Command::name);
    if (found != get_commands().end()) return &*found;
  }
  return nullptr;
}

std::optional<Invocation> parse_arguments(std::vector<std::string> arguments) {
  if (arguments.empty())
    throw Error(ErrorCode::invalid_argument, "Specify a command. See hamlet --help.");
  const Command* command = find_command(arguments);
  const std::string first = arguments.front();
  if (command && first == command->name) {
    arguments.erase(arguments.begin());
    return parse_command(*command, std::move(arguments));
  }
  if (first == "--help" || first == "-h" || first == "help") {
    if (command) return parse_command(*command, {"--help"});
    print_overview();
  } else if (first == "--version") {
    print_line("hamlet " HAMLET_VERSION);
  } else if (first == "--man-page") {
    write_output(generate_man_page());
  } else if (first == "--bash-completion") {
    write_output(generate_bash_completion());
  } else if (command && first.starts_with('-')) {
    throw Error(ErrorCode::invalid_argument,
                format_text("Put the command first: hamlet {} [OPTION...].", command->name));
  } else {
    throw Error(ErrorCode::invalid_argument,
                format_text("There is no command '{}'. See hamlet --help.", strip_value(first)));
  }
  return std::nullopt;
}

}  // namespace hamlet::cli
