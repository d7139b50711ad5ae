hamlet_test(service_test CONCURRENT
  SOURCES filter_test.cpp golden_scores_test.cpp warnings_test.cpp
  LIBRARIES service server_support)
