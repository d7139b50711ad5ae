#include "server/cli/settings.hpp"

#include <array>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include <sys/auxv.h>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "server/cli/arguments.hpp"
#include "server/cli/config_file.hpp"
#include "storage/error.hpp"

namespace hamlet::cli {
namespace {

/// Either option of a pair overrides both in the sources of lower precedence.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> exclusive_options{
    {{"db", "server"}, {"token", "token-file"}, {"classify-token", "classify-token-file"}}};

OptionValues read_environment() {
  OptionValues option_values;
  for (const Option& option : get_options()) {
    const std::string variable = get_variable_name(option);
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has started.
    const char* value = std::getenv(variable.c_str());
    if (value && *value != '\0') option_values[option.name] = {{value}, variable};
  }
  return option_values;
}

/// The package creates these files on a new install. If its config file named them, an upgrade
/// that replaces the file would lock out the clients of a server that had no tokens.
OptionValues find_default_token_files(const std::filesystem::path& config) {
  OptionValues option_values;
  const std::filesystem::path directory = std::filesystem::path(system_config_path).parent_path();
  if (config.parent_path() != directory) return option_values;
  for (const std::string_view option : {"token-file", "classify-token-file"}) {
    const std::string file = directory / option.substr(0, option.rfind('-'));
    std::error_code error;
    if (std::filesystem::exists(file, error) || error) option_values[option] = {{file}, file};
  }
  return option_values;
}

/// A build in a checkout must not act on the database of an installed copy.
bool uses_system_config() {
  std::error_code error;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): as getauxval(3) says. A chroot may have no /proc.
  const auto* program = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  return program != nullptr &&
         std::filesystem::canonical(program, error).native().starts_with("/usr/") &&
         (std::filesystem::exists(system_config_path, error) || error);
}

/// Adds the `fallbacks` that `command` accepts and `values` does not override.
void merge_fallbacks(OptionValues& values, OptionValues fallbacks, const Command& command) {
  std::erase_if(fallbacks, [&](const auto& option_value) {
    return !command.accepts_option(option_value.first);
  });
  for (const auto& [first, second] : exclusive_options) {
    if (values.contains(first)) fallbacks.erase(second);
    if (values.contains(second)) fallbacks.erase(first);
  }
  values.merge(fallbacks);
}

void check_exclusive_options(const OptionValues& option_values,
                             const OptionValues& command_line_values) {
  for (const auto& [first, second] : exclusive_options) {
    // One config file may set `db` for the server and `server` for its clients.
    const OptionValues& candidates = first == "db" ? command_line_values : option_values;
    if (candidates.contains(first) && candidates.contains(second)) {
      throw Error(ErrorCode::invalid_argument,
                  format_text("Specify {} or {}, not both.", candidates.at(first).origin,
                              candidates.at(second).origin));
    }
  }
}

void apply_option(const Option& option, const OptionValue& option_value, ErrorCode code,
                  Settings& settings) {
  const auto reject_value = [&](std::string_view reason) {
    // Errors from the service layer begin with the option's name.
    const bool has_name = reason.starts_with('`') && option_value.origin.starts_with("--");
    throw Error(
        code, has_name ? std::string(reason) : format_text("{}: {}", option_value.origin, reason));
  };
  if (option.kind != OptionKind::list && option_value.values.size() > 1)
    reject_value("Specify it only once.");
  for (const std::string& value : option_value.values) {
    if (value.empty()) reject_value("The value is empty. Specify one, or omit the option.");
    try {
      option.set_value(settings, value);
    } catch (const Error& error) {
      reject_value(error.what());
    }
  }
}

}  // namespace

std::string Secret::read_value() const {
  if (file.empty()) return value;
  std::string token(ascii::trim(read_small_file(file, "token file")));
  if (token.empty()) {
    throw Error(ErrorCode::invalid_config,
                format_text("The token file {} is empty. Put the token in it.", file));
  }
  return token;
}

Settings load_settings(const Invocation& invocation) {
  const Command& command = *invocation.command;
  OptionValues option_values = invocation.option_values;
  merge_fallbacks(option_values, read_environment(), command);
  if (const bool has_config = option_values.contains("config");
      has_config || uses_system_config()) {
    const std::string config =
        has_config ? option_values["config"].values.front() : system_config_path;
    merge_fallbacks(option_values, read_config_file(config), command);
    merge_fallbacks(option_values, find_default_token_files(config), command);
  }
  check_exclusive_options(option_values, invocation.option_values);

  Settings settings{.operands = invocation.operands};
  for (const auto& [name, option_value] : option_values) {
    const bool is_explicit = invocation.option_values.contains(name);
    if (is_explicit) settings.command_line_options.insert(name);
    apply_option(*find_option(name), option_value,
                 is_explicit ? ErrorCode::invalid_argument : ErrorCode::invalid_config, settings);
  }
  settings.serve.classifier_config.validate();
  return settings;
}

}  // namespace hamlet::cli
