#pragma once

#include <string>

/// Files that are generated from the command and option tables.
namespace hamlet::cli {

/// Returns hamlet(1), in roff.
std::string generate_man_page();

/// Returns a script for bash-completion.
std::string generate_bash_completion();

}  // namespace hamlet::cli
