hamlet_test(http_api_test CONCURRENT
  SOURCES classify_test.cpp openapi_test.cpp problem_test.cpp training_test.cpp
  LIBRARIES http server_support)
hamlet_test(http_server_test CONCURRENT
  SOURCES access_test.cpp load_test.cpp protocol_test.cpp
  LIBRARIES http server_support SQLiteCpp)
