#include "server/net/allowlist.hpp"

#include <algorithm>

#include <boost/asio/ip/address.hpp>

#include "classifier/text/format.hpp"
#include "server/common/number.hpp"
#include "storage/error.hpp"

namespace hamlet::net {
namespace {

namespace ip = boost::asio::ip;

/// Compares bytes, in order to ignore the zone of a link-local address such as fe80::1%eth0.
template <typename Network>
bool is_in_networks(const std::vector<Network>& networks, const auto& address) {
  return std::ranges::any_of(networks, [&](const Network& network) {
    return Network(address, network.prefix_length()).network().to_bytes() ==
           network.network().to_bytes();
  });
}

}  // namespace

Allowlist::Allowlist(std::span<const std::string> entries, std::string_view option) {
  // Asio's parser reads the prefix length with atoi(), so /4294967296 would match every address.
  for (const std::string& text : entries) {
    const std::size_t slash = text.find('/');
    boost::system::error_code error;
    const ip::address address = ip::make_address(text.substr(0, slash), error);
    const std::uint16_t max_bits = address.is_v4() ? 32 : 128;
    const std::optional<std::uint16_t> bits =
        slash == std::string::npos ? max_bits : parse_number<std::uint16_t>(text.substr(slash + 1));
    if (error || !bits || *bits > max_bits) {
      throw Error(ErrorCode::invalid_config,
                  format_text("{} takes addresses and networks such as 192.0.2.7, 192.0.2.0/24 or "
                              "2001:db8::/32, not \"{}\".",
                              option, text));
    }
    if (address.is_v4()) {
      v4_.emplace_back(address.to_v4(), *bits);
    } else {
      v6_.emplace_back(address.to_v6(), *bits);
    }
  }
}

bool Allowlist::is_allowed(const Address& peer) const {
  if (peer.is_loopback()) return true;
  const ip::address address = ip::make_address(peer.ip);
  return address.is_v4() ? is_in_networks(v4_, address.to_v4())
                         : is_in_networks(v6_, address.to_v6());
}

}  // namespace hamlet::net
