# These measure the service, on tens of thousands of messages. Sanitizers would add only time.
if(NOT HAMLET_SANITIZE)
  hamlet_test(accuracy_test
    SOURCES
      evasion_test.cpp experiment.cpp feedback_test.cpp foreign_data_test.cpp personal_test.cpp
      robustness_test.cpp
    LIBRARIES training)
endif()
