find_package(nlohmann_json REQUIRED)

add_library(service STATIC
  arguments.cpp
  classifier.cpp
  evaluation.cpp
  explanation.cpp
  filter.cpp
  json.cpp
  model_name.cpp
  models.cpp
  parallel_read.cpp
  sender_rules.cpp
  temporary_database.cpp
  verdict_fields.cpp
  warnings.cpp)
target_link_libraries(service
  PUBLIC corpus storage classifier
  PRIVATE icu nlohmann_json::nlohmann_json)
