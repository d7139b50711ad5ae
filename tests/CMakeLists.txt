add_library(test_support STATIC support/files.cpp support/main.cpp)
# The benchmark has its own main(), and must be able to link without this one.
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC classifier doctest::doctest Threads::Threads)
# Tests spend their time in the product; unoptimised, they compile three times as fast.
target_compile_options(test_support PUBLIC -O0)
target_compile_definitions(test_support PUBLIC
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS DOCTEST_CONFIG_USE_STD_HEADERS)

# For tests that run the real program.
find_package(nlohmann_json REQUIRED)
add_library(server_support STATIC
  support/http_client.cpp
  support/process.cpp
  support/running_server.cpp
  support/sample_mail.cpp
  support/socket.cpp)
target_link_libraries(server_support PUBLIC test_support nlohmann_json::nlohmann_json)
target_compile_definitions(server_support PRIVATE HAMLET_BINARY="${PROJECT_BINARY_DIR}/hamlet")
add_dependencies(server_support hamlet)

add_custom_target(concurrent_tests)

# hamlet_test(NAME [CONCURRENT] SOURCES file... LIBRARIES target...) adds a doctest program, and a
# ctest entry for each of its cases. A CONCURRENT program starts threads, or runs a program that
# does, and is also run under ThreadSanitizer.
function(hamlet_test name)
  cmake_parse_arguments(ARG CONCURRENT "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE test_support ${ARG_LIBRARIES})
  if(ARG_CONCURRENT)
    set(label concurrent)
    add_dependencies(concurrent_tests ${name})
  elseif(HAMLET_SANITIZE STREQUAL thread)
    return() # It is not built, and ctest runs every registered program to list its cases.
  else()
    set(label sequential)
  endif()

  # doctest splits --test-case at commas. Unescaped, such a title would select nothing and be skipped.
  discover_tests(COMMAND bash -c [[exec "$0" "${@//,/\\,}"]] $<TARGET_FILE:${name}>
    DISCOVERY_ARGS --list-test-cases --no-skip
    DISCOVERY_MATCH "^[^[=].*$" # All lines but doctest's banners.
    TEST_NAME "${name}/\\0"
    TEST_ARGS "--test-case=\\0"
    TEST_PROPERTIES LABELS ${label} TIMEOUT 600 SKIP_REGULAR_EXPRESSION "test cases: +0 ")
endfunction()

add_subdirectory(accuracy)
add_subdirectory(classifier)
add_subdirectory(storage)
add_subdirectory(server)
add_subdirectory(bench)
