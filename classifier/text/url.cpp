#include "classifier/text/url.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include <arpa/inet.h>
#include <unicode/bytestream.h>
#include <unicode/idna.h>

#include "classifier/text/ascii.hpp"
#include "classifier/text/percent_encoding.hpp"

namespace hamlet {
namespace {

constexpr std::size_t max_scheme_bytes = 10;
/// Far above the DNS limit, and small enough for IDNA's quadratic time.
constexpr std::size_t max_raw_host_bytes = 1024;

constexpr auto is_slash = [](char c) { return c == '/' || c == '\\'; };
constexpr auto is_host_byte = [](char c) {
  return ascii::is_word_byte(c) || ascii::is_digit(c) || c == '-';
};

/// Returns the host name at the start of `text`. Browsers allow most punctuation in a name, but no
/// top-level domain contains any.
std::string_view get_leading_host(std::string_view text) {
  const std::string_view name = ascii::take_while(text, [](char c) {
    return is_host_byte(c) || c == '.' || std::string_view("_!$&'()*+,;=~").contains(c);
  });
  std::size_t last_label = name.empty() ? 0 : name.size() - 1;
  while (last_label > 0 && (name[last_label - 1] != '.' || !is_host_byte(name[last_label]))) {
    --last_label;
  }
  std::string_view rest = name.substr(last_label);
  return name.substr(0, last_label + ascii::take_while(rest, is_host_byte).size());
}

std::string encode_punycode(std::string_view name) {
  UErrorCode status = U_ZERO_ERROR;
  static const std::unique_ptr<const icu::IDNA> idna(
      icu::IDNA::createUTS46Instance(UIDNA_NONTRANSITIONAL_TO_ASCII, status));
  name.remove_prefix(name.size() - std::min(name.size(), max_raw_host_bytes));
  std::string encoded;
  icu::StringByteSink sink(&encoded);
  icu::IDNAInfo ignored;
  idna->nameToASCII_UTF8(name, sink, ignored, status);
  return std::string(get_leading_host(encoded));
}

std::string format_ip_address(int family, const void* address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  return inet_ntop(family, address, text.data(), text.size());
}

std::string parse_host(std::string_view raw_host) {
  if (raw_host.starts_with('[')) {
    in6_addr address{};
    const std::string literal(raw_host.substr(1, raw_host.find(']') - 1));
    if (inet_pton(AF_INET6, literal.c_str(), &address) != 1) return {};
    return '[' + format_ip_address(AF_INET6, &address) + ']';
  }
  std::string host = percent_decode(raw_host);
  host.resize(get_leading_host(host).size());
  if (!ascii::is_ascii(host)) host = encode_punycode(host);
  ascii::convert_to_lower(host);
  // Like browsers, inet_aton() accepts octal, hexadecimal and fewer than four components.
  in_addr address{};
  return inet_aton(host.c_str(), &address) != 0 ? format_ip_address(AF_INET, &address) : host;
}

}  // namespace

Url parse_url(std::string_view address, std::string& buffer) {
  ascii::take_while(address, [](char c) { return static_cast<unsigned char>(c) <= ' '; });
  constexpr std::string_view ignored = "\t\n\r";
  if (std::ranges::any_of(ignored, [&](char c) { return address.contains(c); })) {
    buffer = address;
    std::erase_if(buffer, [&](char c) { return ignored.contains(c); });
    address = buffer;
  }
  Url url;
  url.scheme =
      ascii::to_lower(address.substr(0, address.substr(0, max_scheme_bytes).find(':') + 1));
  address.remove_prefix(url.scheme.size());
  const bool always_has_host = ascii::is_one_of(url.scheme, {"https:", "http:", "ftp:"});
  if (ascii::take_while(address, is_slash).size() < 2 && !always_has_host) return url;

  const std::string_view authority =
      ascii::take_before(address, [](char c) { return is_slash(c) || c == '?' || c == '#'; });
  const std::size_t after_user = authority.rfind('@') + 1;
  url.has_user = after_user > 0;
  url.host = parse_host(authority.substr(after_user));
  url.rest = address;
  return url;
}

}  // namespace hamlet
