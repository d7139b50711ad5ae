cmake_minimum_required(VERSION 4.4)
project(hamlet VERSION 0.3.0 DESCRIPTION "A naive Bayes spam filter service" LANGUAGES CXX)

option(HAMLET_TESTS "Build the tests" ON)
option(HAMLET_FUZZ "Build the fuzz targets, which needs Clang" OFF)
option(HAMLET_WERROR "Treat warnings as errors" OFF)
set(HAMLET_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(min_compiler_version_GNU 16)
set(min_compiler_version_Clang 22) # For the fuzzers and clang-tidy, with GCC's standard library.
if(NOT CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL
   "${min_compiler_version_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "Hamlet needs GCC 16 or later, but ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. See docs/building.md.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Each target is one translation unit, so that its headers are parsed once. Names in unnamed
# namespaces must therefore be unique within a target.
option(CMAKE_UNITY_BUILD "Compile each target as one translation unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

add_compile_options(-fsigned-char) # As on x86-64, so that arm64 reads bytes alike.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options(-Wno-c++26-extensions) # #embed
  add_compile_options(-Wno-subobject-linkage) # GCC treats a unity build's sources as headers.
else()
  add_compile_options(-Wno-c23-extensions) # #embed
  add_compile_options(-Wno-c2y-extensions -Wno-cpp) # doctest uses __COUNTER__ and <ciso646>.
endif()
if(HAMLET_WERROR)
  add_compile_options(-Werror)
endif()
if(HAMLET_SANITIZE)
  add_compile_options(-fsanitize=${HAMLET_SANITIZE} -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${HAMLET_SANITIZE})
  add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=) # So that clones share a ccache.
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND HAMLET_SANITIZE STREQUAL thread)
  add_compile_options(-Wno-tsan) # Asio has fences, which TSan ignores: that can hide no race.
endif()
if(HAMLET_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

add_link_options(LINKER:--as-needed)
if(HAMLET_SANITIZE)
  # A sanitizer intercepts malloc and __cxa_throw through the dynamic linker, which the options below
  # would prevent. The RPATH selects the toolchain's libstdc++ and sanitizer runtimes over Debian's.
  separate_arguments(compiler_flags UNIX_COMMAND "${CMAKE_CXX_FLAGS}")
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} ${compiler_flags} -print-file-name=libasan.so
    OUTPUT_VARIABLE asan_library OUTPUT_STRIP_TRAILING_WHITESPACE)
  file(REAL_PATH ${asan_library} asan_library)
  cmake_path(GET asan_library PARENT_PATH CMAKE_BUILD_RPATH)
else()
  # Debian's libraries are shared, so that they get security updates. Its libstdc++ is older than the
  # compiler's, so that is linked statically, and hidden from ICU, which uses Debian's.
  add_link_options(-static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Boost 1.81 REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc data)
find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(LZ4_LIBRARY lz4 REQUIRED)
find_library(SQLITECPP_LIBRARY SQLiteCpp REQUIRED) # Its own CMake file uses deprecated targets.
add_library(SQLiteCpp INTERFACE)
target_link_libraries(SQLiteCpp INTERFACE ${SQLITECPP_LIBRARY} SQLite3::SQLite3)
add_library(icu INTERFACE)
target_link_libraries(icu INTERFACE ICU::i18n ICU::uc ICU::data)

add_subdirectory(classifier)
add_subdirectory(storage)
add_subdirectory(server)

if(HAMLET_SANITIZE)
  target_compile_options(classifier PRIVATE -O1) # The tests feed it whole corpora.
endif()

if(HAMLET_TESTS)
  find_package(doctest QUIET)
  pkg_check_modules(GMime QUIET IMPORTED_TARGET gmime-3.0)
  if(doctest_FOUND AND GMime_FOUND)
    enable_testing()
    add_subdirectory(tests)
  else()
    message(NOTICE "Building without the tests: they need doctest-dev and libgmime-3.0-dev.")
  endif()
endif()
if(HAMLET_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
