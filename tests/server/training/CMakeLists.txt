hamlet_test(training_test CONCURRENT
  SOURCES
    maintainer_test.cpp properties_test.cpp retention_test.cpp self_training_test.cpp
    trainer_test.cpp
  LIBRARIES training server_support SQLiteCpp)
