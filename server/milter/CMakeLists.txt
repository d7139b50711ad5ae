add_library(milter STATIC
  handler.cpp
  packet.cpp
  session.cpp
  transaction.cpp)
target_link_libraries(milter PUBLIC metrics net service)
