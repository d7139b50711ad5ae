#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

/// The domains that a message is addressed to. They are the same on every delivery path.
namespace hamlet {

/// A seeded hash of a registrable domain, such as example.co.jp for mail.example.co.jp.
using DomainHash = std::int64_t;

/// The domain of every message that has no To address.
inline constexpr DomainHash no_domain = 0;

/// Returns what follows each "@" in an address field, outside quoted strings and comments.
std::vector<std::string_view> list_address_hosts(std::string_view field);

/// Hashes the registrable domain of `host`, by the Public Suffix List, or `host` if it has none.
DomainHash hash_domain(std::string_view host, std::uint64_t seed);

}  // namespace hamlet
