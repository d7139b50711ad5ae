#include "server/net/acceptor.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <sys/stat.h>
#include <unistd.h>

namespace hamlet::net {
namespace {

namespace asio = boost::asio;

bool is_stale_socket(const Executor& executor, const std::string& path,
                     const Protocol::endpoint& endpoint) {
  std::error_code ignored;
  if (!std::filesystem::is_socket(path, ignored)) return false;
  asio::basic_stream_socket<Protocol, Executor> probe(executor);
  boost::system::error_code error;
  probe.connect(endpoint, error);  // NOLINT(bugprone-unused-return-value)
  return error == asio::error::connection_refused;
}

}  // namespace

Acceptor open_acceptor(const Executor& executor, const Address& address) {
  if (address.path.empty()) {
    const asio::ip::tcp::endpoint endpoint(asio::ip::make_address(address.ip), address.port);
    return {executor, Protocol::endpoint(endpoint)};
  }
  const Protocol::endpoint endpoint = asio::local::stream_protocol::endpoint(address.path);
  if (is_stale_socket(executor, address.path, endpoint)) unlink(address.path.c_str());
  Acceptor acceptor(executor, endpoint);
  if (chmod(address.path.c_str(), 0666) != 0) {
    throw boost::system::system_error(errno, boost::system::system_category());
  }
  return acceptor;
}

Address to_address(const Protocol::endpoint& endpoint) {
  if (endpoint.protocol().family() == AF_UNIX) return {"127.0.0.1"};
  asio::ip::tcp::endpoint tcp;
  std::memcpy(tcp.data(), endpoint.data(), std::min(endpoint.size(), tcp.capacity()));
  asio::ip::address ip = tcp.address();
  if (ip.is_v6() && ip.to_v6().is_v4_mapped()) {
    ip = make_address_v4(asio::ip::v4_mapped, ip.to_v6());
  }
  return {ip.to_string(), tcp.port()};
}

}  // namespace hamlet::net
