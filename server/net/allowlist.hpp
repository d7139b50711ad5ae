#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <boost/asio/ip/network_v4.hpp>
#include <boost/asio/ip/network_v6.hpp>

#include "server/net/address.hpp"

namespace hamlet::net {

/// The clients that may use a protocol without authentication: loopback and the configured
/// networks. Thread-safe.
class Allowlist {
 public:
  /// Each entry is ADDRESS or ADDRESS/BITS. Throws invalid_config with a message that names
  /// `option`.
  Allowlist(std::span<const std::string> entries, std::string_view option);

  bool is_allowed(const Address& peer) const;

 private:
  std::vector<boost::asio::ip::network_v4> v4_;
  std::vector<boost::asio::ip::network_v6> v6_;
};

}  // namespace hamlet::net
