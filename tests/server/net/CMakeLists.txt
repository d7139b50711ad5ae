hamlet_test(net_test SOURCES allowlist_test.cpp buffer_test.cpp LIBRARIES net)
