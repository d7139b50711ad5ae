hamlet_test(milter_test CONCURRENT
  SOURCES handler_test.cpp session_test.cpp
  LIBRARIES milter server_support)
