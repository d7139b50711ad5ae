hamlet_test(spamd_test CONCURRENT
  SOURCES client.cpp handler_test.cpp reply_test.cpp request_test.cpp
  LIBRARIES spamd server_support ZLIB::ZLIB)
