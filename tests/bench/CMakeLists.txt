pkg_check_modules(libpq REQUIRED IMPORTED_TARGET libpq)

set(sources
  adversarial.cpp corpus.cpp driver.cpp interfaces.cpp large_model.cpp mail.cpp main.cpp measure.cpp
  memory.cpp speed.cpp text_generator.cpp)
add_executable(hamlet_bench EXCLUDE_FROM_ALL ${sources})
target_link_libraries(hamlet_bench PRIVATE milter server_support icu PkgConfig::libpq SQLiteCpp)
# Unlike the tests' code, the generator writes gigabytes.
set_source_files_properties(corpus.cpp mail.cpp text_generator.cpp PROPERTIES COMPILE_OPTIONS -O2)
