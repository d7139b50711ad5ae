add_library(net STATIC acceptor.cpp address.cpp allowlist.cpp buffer.cpp send_queue.cpp server.cpp socket_connection.cpp)
target_link_libraries(net PUBLIC common Boost::headers)
