find_package(LibArchive REQUIRED)

hamlet_test(corpus_test
  SOURCES archive_test.cpp form_data_test.cpp format_detection_test.cpp helpers.cpp json_test.cpp
          labels_test.cpp location_test.cpp mbox_test.cpp post_test.cpp table_test.cpp
  LIBRARIES corpus LibArchive::LibArchive)
