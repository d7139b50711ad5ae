add_library(console STATIC routes.cpp ${CMAKE_CURRENT_BINARY_DIR}/files.cpp)
target_link_libraries(console PUBLIC http)
set_target_properties(console PROPERTIES UNITY_BUILD OFF) # Keeps generated code from the linter.

file(GLOB files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  string(MAKE_C_IDENTIFIER console_${name} symbol)
  string(APPEND arrays "const unsigned char ${symbol}[] = {\n#embed \"${file}\"\n};\n")
  string(APPEND entries
    "{\"/console/${name}\", {reinterpret_cast<const char*>(${symbol}), sizeof ${symbol}}},\n")
endforeach()

file(CONFIGURE OUTPUT files.cpp @ONLY CONTENT [[
#include "server/console/files.hpp"
@arrays@
std::vector<hamlet::console::File> hamlet::console::get_files() { return { @entries@ }; }
]])
