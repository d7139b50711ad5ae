#include "server/cli/sources.hpp"

#include <algorithm>
#include <filesystem>
#include <system_error>

#include <unistd.h>

#include "classifier/text/format.hpp"
#include "server/cli/terminal.hpp"
#include "storage/error.hpp"

namespace hamlet::cli {
namespace {

constexpr std::string_view standard_input = "-";

const std::string& get_path(const corpus::Source& source) {
  return std::get<corpus::Source::Path>(source.bytes).name;
}

}  // namespace

void add_sources(std::vector<corpus::Source>& sources, std::span<const std::string> paths,
                 std::optional<Label> label) {
  for (const std::string& path : paths) {
    std::error_code error;
    if (path != standard_input) {
      if (!std::filesystem::exists(std::filesystem::status(path, error))) {
        throw Error(ErrorCode::file_not_found,
                    format_text("Cannot read {}: {}.", path, error.message()));
      }
    } else if (std::ranges::contains(sources, standard_input, get_path)) {
      throw Error(ErrorCode::invalid_argument,
                  "Standard input can be read only once. Specify - once.");
    } else if (isatty(STDIN_FILENO) != 0) {
      print_diagnostic("Reading standard input. End it with Ctrl-D.");
    }
    sources.push_back({.bytes = corpus::Source::Path{path}, .label = label});
  }
}

std::string join_paths(Sources sources) {
  constexpr std::size_t max_bytes = 200;
  std::string paths;
  for (const corpus::Source& source : sources) {
    if (paths.size() > max_bytes) return paths + ", ...";
    paths += (paths.empty() ? "" : ", ") + get_path(source);
  }
  return paths;
}

}  // namespace hamlet::cli
