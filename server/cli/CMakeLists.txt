find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(hamlet
  arguments.cpp
  backend.cpp
  classify.cpp
  commands.cpp
  config_file.cpp
  database.cpp
  evaluate.cpp
  exit_status.cpp
  filter.cpp
  history.cpp
  http_client.cpp
  listing.cpp
  local_backend.cpp
  main.cpp
  manual.cpp
  options.cpp
  remote_backend.cpp
  request.cpp
  senders.cpp
  serve.cpp
  settings.cpp
  sources.cpp
  terminal.cpp
  train.cpp
  training_log.cpp
  upload.cpp
  values.cpp)
set_source_files_properties(arguments.cpp PROPERTIES
  COMPILE_DEFINITIONS HAMLET_VERSION="${PROJECT_VERSION}")
target_link_libraries(hamlet PRIVATE http net serve CLI11::CLI11 icu nlohmann_json::nlohmann_json)
target_include_directories(hamlet SYSTEM PRIVATE ${CURL_INCLUDE_DIRS} ${LibArchive_INCLUDE_DIRS})
