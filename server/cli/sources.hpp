#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/corpus/reader.hpp"

namespace hamlet::cli {

using Sources = std::span<const corpus::Source>;

/// Appends a source for each of `paths`. Throws ErrorCode::file_not_found if one does not exist, so
/// that a typo is reported before anything is modified.
void add_sources(std::vector<corpus::Source>& sources, std::span<const std::string> paths,
                 std::optional<Label> label = {});

/// Returns the paths, separated by commas and truncated after about 200 bytes.
std::string join_paths(Sources sources);

}  // namespace hamlet::cli
