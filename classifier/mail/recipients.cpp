#include "classifier/mail/recipients.hpp"

#include <string>

#include <libpsl.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "classifier/text/ascii.hpp"

namespace hamlet {

std::vector<std::string_view> list_address_hosts(std::string_view field) {
  constexpr std::size_t max_host_count = 24;
  constexpr std::size_t max_host_bytes = 253;
  const auto is_in_host = [](char c) {
    return ascii::is_alnum(c) || c == '-' || c == '.' || static_cast<unsigned char>(c) >= 0x80;
  };
  std::vector<std::string_view> hosts;
  int comment_depth = 0;
  bool is_quoted = false;
  while (!field.empty() && hosts.size() < max_host_count) {
    const char c = field.front();
    field.remove_prefix(c == '\\' && field.size() > 1 ? 2 : 1);
    if (c == '"' && comment_depth == 0) is_quoted = !is_quoted;
    if (is_quoted) continue;
    if (c == '(') ++comment_depth;
    if (c == ')' && comment_depth > 0) --comment_depth;
    if (c != '@' || comment_depth > 0) continue;
    const std::string_view host = ascii::take_while(field, is_in_host);
    if (!host.empty() && host.size() <= max_host_bytes) hosts.push_back(host);
  }
  return hosts;
}

DomainHash hash_domain(std::string_view host, std::uint64_t seed) {
  const std::string name = ascii::to_lower(host);
  const char* registrable = psl_registrable_domain(psl_builtin(), name.c_str());
  const std::string_view domain = registrable == nullptr ? name.c_str() : registrable;
  return static_cast<DomainHash>(XXH3_64bits_withSeed(domain.data(), domain.size(), seed));
}

}  // namespace hamlet
