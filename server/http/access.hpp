#pragma once

#include <optional>
#include <string>

#include "server/http/route.hpp"
#include "server/http/wire.hpp"
#include "server/net/address.hpp"
#include "server/net/allowlist.hpp"

namespace hamlet::net {
class Connection;
}

namespace hamlet::http {

/// Authorizes requests. With no token configured, it allows every local client except cross-site
/// requests from a browser. Thread-safe.
class Access {
 public:
  /// Either token may be empty. Throws invalid_config for a malformed token, for equal tokens, and
  /// for no token if `listen_address` is not loopback.
  ///
  /// `scanner_allowlist` is for rspamd's clients. They send the token in the Password field, and
  /// many cannot send one, so the listed clients may classify without a token.
  Access(std::string full_token, std::string classify_token, const net::Address& listen_address,
         std::optional<net::Allowlist> scanner_allowlist = std::nullopt);

  /// Throws unauthorized, invalid_token or forbidden unless the request has permission `required`.
  void authorize(const RequestHead& head, Permission required,
                 const net::Connection& connection) const;

 private:
  bool is_allowlisted_scanner(const RequestHead& head, const net::Connection& connection) const;
  void check_token(const RequestHead& head, Permission required) const;

  std::string full_token_;
  std::string classify_token_;
  std::optional<net::Allowlist> scanner_allowlist_;
};

}  // namespace hamlet::http
