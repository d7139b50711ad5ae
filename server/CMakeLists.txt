add_subdirectory(common)
add_subdirectory(corpus)
add_subdirectory(service)
add_subdirectory(training)
add_subdirectory(net)

add_library(metrics STATIC metrics.cpp)
target_link_libraries(metrics PUBLIC net storage)

add_subdirectory(http)
add_subdirectory(console)
add_subdirectory(milter)
add_subdirectory(rspamd)
add_subdirectory(spamd)

add_library(serve STATIC serve.cpp)
target_link_libraries(serve PUBLIC training PRIVATE console http milter rspamd spamd)

add_subdirectory(cli)
add_subdirectory(packaging)
