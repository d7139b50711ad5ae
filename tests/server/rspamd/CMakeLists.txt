hamlet_test(rspamd_test CONCURRENT SOURCES routes_test.cpp LIBRARIES server_support)
