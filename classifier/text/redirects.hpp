#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hamlet {

/// Returns the URLs embedded in `path_and_query`, as by Safe Links, Proofpoint and redirectors.
/// They are detected by syntax, since any host may redirect. Thread-safe.
std::vector<std::string> find_redirect_targets(std::string_view path_and_query);

}  // namespace hamlet
