#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/cli/commands.hpp"
#include "server/cli/options.hpp"

namespace hamlet::cli {

/// A command line whose option values are still text.
struct Invocation {
  const Command* command = nullptr;
  OptionValues option_values{};
  std::vector<std::string> operands{};
};

/// Returns the first command among `arguments`, even if they are otherwise invalid, or null.
const Command* find_command(const std::vector<std::string>& arguments);

/// `arguments` excludes the program name. Returns nullopt after printing help or the version.
/// Throws ErrorCode::invalid_argument.
std::optional<Invocation> parse_arguments(std::vector<std::string> arguments);

}  // namespace hamlet::cli
