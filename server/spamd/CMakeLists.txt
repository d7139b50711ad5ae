add_library(spamd STATIC
  decompress.cpp
  handler.cpp
  reply.cpp
  request.cpp
  responder.cpp)
target_compile_definitions(spamd PRIVATE ZLIB_CONST)
target_link_libraries(spamd PUBLIC metrics net training PRIVATE ZLIB::ZLIB)
