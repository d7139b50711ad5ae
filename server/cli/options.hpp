#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/cli/settings.hpp"

namespace hamlet::cli {

enum class OptionKind : std::uint8_t {
  single,
  list,
  flag,
  secret,  ///< Rejected on the command line, where other users could see it.
};

/// One setting, with one meaning in every command that takes it.
struct Option {
  std::string_view name;
  OptionKind kind = OptionKind::single;
  std::string_view placeholder;
  std::string help;
  /// Parses `value` into the settings. Throws ErrorCode::invalid_argument.
  void (*set_value)(Settings&, const std::string& value) = nullptr;
};

std::span<const Option> get_options();

/// Accepts `_` for `-`, as in HTTP parameters. Returns null for an unknown `name`.
const Option* find_option(std::string_view name);

/// Returns HAMLET_DRY_RUN for dry-run.
std::string get_variable_name(const Option& option);

/// The unparsed values of one option, from one source.
struct OptionValue {
  std::vector<std::string> values;
  std::string origin;  ///< For errors: "--prior", "HAMLET_PRIOR", "prior (hamlet.conf line 3)".
};

using OptionValues = std::map<std::string_view, OptionValue>;

}  // namespace hamlet::cli
