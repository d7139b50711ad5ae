#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hamlet::net {

struct Address {
  std::string ip;  ///< Numeric, without brackets. IPv4 is never in its IPv6-mapped form.
  std::uint16_t port = 0;
  std::string path{};  ///< If set, a Unix socket's path, which replaces `ip` and `port`.

  bool is_loopback() const;
};

/// Parses "127.0.0.1:8425", "[::1]:8425", "localhost:8425", or a Unix socket's path as "unix:PATH"
/// or "/PATH". Throws invalid_config.
Address parse_address(std::string_view text);

std::string to_string(const Address& address);

}  // namespace hamlet::net
