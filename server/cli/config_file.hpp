#pragma once

#include <string>
#include <string_view>

#include "server/cli/options.hpp"

namespace hamlet::cli {

/// The default config file of an installed hamlet.
inline constexpr const char* system_config_path = "/etc/hamlet/hamlet.conf";

/// Reads lines of `option = value`. Throws ErrorCode::invalid_config, and never quotes a value.
///
/// CLI11's parser is unsuitable: it truncates a value at any `#` and splits it at commas, quoted or
/// not, and tokens and database URLs contain both.
OptionValues read_config_file(const std::string& path);

/// Returns the contents without a byte-order mark. `description` names the file in an error.
std::string read_small_file(const std::string& path, std::string_view description);

}  // namespace hamlet::cli
