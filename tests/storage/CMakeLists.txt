hamlet_test(storage_test CONCURRENT
  SOURCES allocation_limit.cpp concurrency_test.cpp fault_test.cpp fixture.cpp maintenance_test.cpp
    migration_test.cpp model_store_test.cpp out_of_memory_test.cpp sender_store_test.cpp
    undo_test.cpp verdict_log_test.cpp
  LIBRARIES storage)
target_compile_definitions(storage_test PRIVATE
  HAMLET_VERSION_1="${PROJECT_SOURCE_DIR}/tests/server/cli/version-1"
  HAMLET_VERSION_2="${CMAKE_CURRENT_SOURCE_DIR}/version-2")
if(HAMLET_SANITIZE)
  target_compile_definitions(storage_test PRIVATE HAMLET_SANITIZED)
endif()
