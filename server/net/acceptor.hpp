#pragma once

#include <utility>

#include <boost/asio/basic_socket_acceptor.hpp>
#include <boost/asio/generic/stream_protocol.hpp>

#include "server/net/address.hpp"
#include "server/net/connection.hpp"

/// Hides the differences between TCP and Unix sockets.
namespace hamlet::net {

using Protocol = boost::asio::generic::stream_protocol;
using Acceptor = boost::asio::basic_socket_acceptor<Protocol, Executor>;

/// Binds and listens. A Unix socket gets mode 0666, so that it is as accessible as a loopback port,
/// and replaces a stale socket file. Throws boost::system::system_error.
Acceptor open_acceptor(const Executor& executor, const Address& address);

/// Converts a Unix socket's endpoint to 127.0.0.1.
Address to_address(const Protocol::endpoint& endpoint);

}  // namespace hamlet::net
