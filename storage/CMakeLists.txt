pkg_check_modules(libpq REQUIRED libpq>=14)

add_library(storage STATIC
  cached_model.cpp
  change_poller.cpp
  checkpointer.cpp
  copy.cpp
  database.cpp
  location.cpp
  migration.cpp
  model_cache.cpp
  model_reader.cpp
  model_store.cpp
  model_update.cpp
  model_writer.cpp
  sample_editor.cpp
  sender_store.cpp
  sql/connection.cpp
  sql/postgres_connection.cpp
  sql/postgres_pipeline.cpp
  sql/sqlite_connection.cpp
  sql/sqlite_file.cpp
  store.cpp
  stored_counts.cpp
  tables/days.cpp
  tables/log.cpp
  tables/models.cpp
  tables/pages.cpp
  tables/samples.cpp
  tables/schema.cpp
  tables/verdicts.cpp
  tables/versions.cpp
  traffic_store.cpp
  training_log.cpp
  verdict_log.cpp)
target_link_libraries(storage
  PUBLIC classifier Threads::Threads
  PRIVATE Boost::headers SQLiteCpp SQLite3::SQLite3)
target_include_directories(storage SYSTEM PRIVATE ${libpq_INCLUDE_DIRS})
