#include "server/net/address.hpp"

#include <array>
#include <memory>

#include <arpa/inet.h>
#include <netdb.h>

#include "classifier/text/format.hpp"
#include "server/common/number.hpp"
#include "storage/error.hpp"

namespace hamlet::net {
namespace {

constexpr std::string_view unix_prefix = "unix:";

std::string resolve_host(const std::string& host) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  // "localhost" must resolve to an address that IPv4-only clients can reach.
  hints.ai_family = host.contains(':') ? AF_INET6 : AF_INET;
  addrinfo* found = nullptr;
  int error = getaddrinfo(host.c_str(), nullptr, &hints, &found);
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
  std::array<char, NI_MAXHOST> ip{};
  if (error == 0) {
    error = getnameinfo(found->ai_addr, found->ai_addrlen, ip.data(), ip.size(), nullptr, 0,
                        NI_NUMERICHOST);
  }
  if (error == 0) return ip.data();
  throw Error(ErrorCode::invalid_config,
              format_text("Cannot listen on \"{}\": {}. Give an IP address of this host.", host,
                          gai_strerror(error)));
}

}  // namespace

bool Address::is_loopback() const {
  in_addr v4{};
  if (inet_pton(AF_INET, ip.c_str(), &v4) == 1) {
    return ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  return ip == "::1" || !path.empty();
}

Address parse_address(std::string_view text) {
  if (text.starts_with('/')) return {.ip = "", .path = std::string(text)};
  if (text.starts_with(unix_prefix) && text != unix_prefix) {
    return {.ip = "", .path = std::string(text.substr(unix_prefix.size()))};
  }
  const std::size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const std::string_view digits = colon == std::string_view::npos ? "" : text.substr(colon + 1);
  const std::optional<std::uint16_t> port = parse_number<std::uint16_t>(digits);
  if (host.empty() || !port) {
    throw Error(
        ErrorCode::invalid_config,
        format_text("\"{}\" is not an address and a port. Expected a form such as 127.0.0.1:8425, "
                    "[::1]:8425 or unix:/run/hamlet/socket.",
                    text));
  }
  return {resolve_host(std::string(host)), *port};
}

std::string to_string(const Address& address) {
  if (!address.path.empty()) return std::string(unix_prefix) + address.path;
  return address.ip.contains(':') ? format_text("[{}]:{}", address.ip, address.port)
                                  : format_text("{}:{}", address.ip, address.port);
}

}  // namespace hamlet::net
