add_library(http STATIC
  access.cpp
  admin_routes.cpp
  body.cpp
  exchange.cpp
  handler.cpp
  model_routes.cpp
  operator_routes.cpp
  problem.cpp
  query.cpp
  responder.cpp
  router.cpp
  training_routes.cpp
  verdict_routes.cpp
  wire.cpp)
target_link_libraries(http PUBLIC metrics net training)
