find_package(nlohmann_json REQUIRED)

add_library(rspamd STATIC routes.cpp)
target_link_libraries(rspamd PUBLIC http PRIVATE nlohmann_json::nlohmann_json)
