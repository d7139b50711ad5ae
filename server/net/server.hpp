#pragma once

#include <cstddef>
#include <memory>

#include "server/net/address.hpp"
#include "server/net/limits.hpp"

namespace hamlet::net {

class ProtocolHandler;

/// The event loops, worker pools and limits that all protocols share.
class Server {
 public:
  /// Creates `threads` event loops, or one per core if it is 0.
  Server(const Limits& limits, unsigned threads);
  ~Server();

  /// Returns the bound address, whose port the kernel chooses if it is 0. Throws
  /// service_unavailable.
  Address listen(const Address& address, std::unique_ptr<const ProtocolHandler> handler);

  /// Serves until SIGTERM or SIGINT, then closes idle connections and completes in-flight requests.
  void run();

  /// Thread-safe.
  std::size_t get_connection_count() const;
  std::size_t get_buffered_bytes() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace hamlet::net
