#pragma once

#include <string_view>
#include <vector>

namespace hamlet::console {

struct File {
  std::string_view path;  ///< Such as "/console/main.js".
  std::string_view bytes;
};

/// Returns the embedded files of page/. CMakeLists.txt generates the definition.
std::vector<File> get_files();

}  // namespace hamlet::console
