find_package(nlohmann_json REQUIRED)

add_library(common STATIC log.cpp service_manager.cpp spool.cpp worker_pool.cpp)
target_link_libraries(common
  PUBLIC classifier Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json)
