hamlet_test(cli_test CONCURRENT
  SOURCES commands_test.cpp compatibility_test.cpp database_test.cpp filter_test.cpp
    history_test.cpp remote_test.cpp senders_test.cpp settings_test.cpp training_log_test.cpp
    workspace.cpp
  LIBRARIES server_support SQLite3::SQLite3)
add_dependencies(cli_test hamlet)
target_compile_definitions(cli_test PRIVATE
  HAMLET_MANUAL="${PROJECT_SOURCE_DIR}/docs/cli.md"
  HAMLET_SAMPLE="${PROJECT_SOURCE_DIR}/docs/sample"
  HAMLET_VERSION_1="${CMAKE_CURRENT_SOURCE_DIR}/version-1")
