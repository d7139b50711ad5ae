#pragma once

#include <cstddef>

#include "server/http/access.hpp"
#include "server/http/route.hpp"
#include "server/metrics.hpp"
#include "server/net/server.hpp"

namespace hamlet::http {

struct HandlerSettings {
  Routes routes;
  Access access;
  std::size_t max_upload_bytes = 0;
};

/// Serves HTTP on `address`. Returns and throws as net::Server::listen() does. `metrics` must
/// outlive Server::run().
net::Address listen(net::Server& server, const net::Address& address, HandlerSettings settings,
                    Metrics& metrics);

}  // namespace hamlet::http
