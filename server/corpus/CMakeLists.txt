find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(corpus STATIC
  bytes/archive.cpp
  bytes/decode.cpp
  bytes/dovecot_lz4.cpp
  bytes/file.cpp
  bytes/gzip.cpp
  bytes/input.cpp
  emitter.cpp
  file_parser.cpp
  form_data.cpp
  form_parts.cpp
  format_detection.cpp
  labels/index.cpp
  labels/label_policy.cpp
  labels/label_resolver.cpp
  labels/label_text.cpp
  location.cpp
  mailboxes/mailbox.cpp
  mailboxes/mailbox_names.cpp
  mailboxes/mbox.cpp
  prescan.cpp
  reader.cpp
  records/columns.cpp
  records/json.cpp
  records/json_splitter.cpp
  records/post.cpp
  records/record.cpp
  records/row_reader.cpp
  records/table.cpp
  source_file.cpp
  source_walker.cpp
  url_encoded.cpp)
target_link_libraries(corpus
  PUBLIC common classifier
  PRIVATE icu nlohmann_json::nlohmann_json ZLIB::ZLIB ${CSV_LIBRARY} ${LZ4_LIBRARY})
target_include_directories(corpus SYSTEM PRIVATE ${LibArchive_INCLUDE_DIRS})
