#include "server/http/access.hpp"

#include <algorithm>
#include <utility>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "server/http/problem.hpp"
#include "server/net/connection.hpp"

namespace hamlet::http {
namespace {

/// The running time depends only on the length of `candidate`.
bool is_equal_constant_time(std::string_view candidate, std::string_view secret) {
  if (secret.empty()) return false;
  volatile std::size_t difference = candidate.size() ^ secret.size();
  for (std::size_t i = 0; i < candidate.size(); ++i) {
    difference = difference | static_cast<unsigned char>(candidate[i] ^ secret[i % secret.size()]);
  }
  return difference == 0;
}

/// An attacker's page could resolve any other name to loopback (DNS rebinding).
bool is_local_host(std::string_view host) {
  const bool bracketed = host.starts_with('[');
  if (bracketed) host.remove_prefix(1);
  const std::string name = ascii::to_lower(ascii::take_until(host, bracketed ? ']' : ':'));
  if (bracketed && host.starts_with(':')) host.remove_prefix(1);
  return std::ranges::all_of(host, ascii::is_digit) &&
         (name == "localhost" || net::Address{name}.is_loopback());
}

bool is_cross_site(const RequestHead& head, Permission required) {
  // A plain GET has no Origin, but has Sec-Fetch-Site. A link to a public route is harmless.
  if (required != Permission::none && head.fetch_site.ends_with("-site")) return true;
  return !head.origin.empty() && head.origin != "http://" + head.host &&
         head.origin != "https://" + head.host;
}

void check_local_request(const RequestHead& head, Permission required) {
  if (!head.host.empty() && !is_local_host(head.host)) {
    throw Error(ErrorCode::forbidden,
                format_text("With no token set, the Host must be localhost or a loopback "
                            "address, not {}. Set HAMLET_TOKEN to serve other names.",
                            quote_text(head.host)));
  }
  if (is_cross_site(head, required)) {
    throw Error(ErrorCode::forbidden,
                "With no token set, pages from another Origin may not call this server. Use its "
                "own console, or set HAMLET_TOKEN.");
  }
}

}  // namespace

Access::Access(std::string full_token, std::string classify_token,
               const net::Address& listen_address, std::optional<net::Allowlist> scanner_allowlist)
    : full_token_(std::move(full_token)),
      classify_token_(std::move(classify_token)),
      scanner_allowlist_(std::move(scanner_allowlist)) {
  const std::string all_tokens = full_token_ + classify_token_;
  if (all_tokens.empty() && !listen_address.is_loopback()) {
    throw Error(ErrorCode::invalid_config,
                format_text("Anyone who can reach {} could train the filter. Set HAMLET_TOKEN to a "
                            "long random secret, or listen on 127.0.0.1.",
                            to_string(listen_address)));
  }
  if (!std::ranges::all_of(all_tokens, ascii::is_graphic)) {
    throw Error(ErrorCode::invalid_config, "A token must be printable ASCII with no spaces.");
  }
  if (!all_tokens.empty() && full_token_ == classify_token_) {
    throw Error(
        ErrorCode::invalid_config,
        "HAMLET_CLASSIFY_TOKEN must differ from HAMLET_TOKEN, or it would grant full access.");
  }
}

void Access::authorize(const RequestHead& head, Permission required,
                       const net::Connection& connection) const {
  if (full_token_.empty() && classify_token_.empty()) {
    check_local_request(head, required);
  } else if (required == Permission::full ||
             (required == Permission::classify && !is_allowlisted_scanner(head, connection))) {
    check_token(head, required);
  }
}

bool Access::is_allowlisted_scanner(const RequestHead& head,
                                    const net::Connection& connection) const {
  // A browser sends Origin with every POST. On loopback, a non-local Host indicates a proxy.
  if (!scanner_allowlist_ || !head.origin.empty()) return false;
  const net::Address peer = connection.get_peer();
  if (peer.is_loopback()) return head.host.empty() || is_local_host(head.host);
  return scanner_allowlist_->is_allowed(peer);
}

void Access::check_token(const RequestHead& head, Permission required) const {
  std::string_view credentials = head.authorization;
  if (scanner_allowlist_ && !head.password.empty()) {
    credentials = head.password;
  } else if (!ascii::equals(ascii::take_until(credentials, ' '), "bearer")) {
    throw Error(ErrorCode::unauthorized,
                scanner_allowlist_ ? "Send the token in a header: Password: TOKEN."
                                   : "Send the token in a header: Authorization: Bearer TOKEN.");
  }
  const bool is_full = is_equal_constant_time(ascii::trim(credentials), full_token_);
  const bool is_classify = is_equal_constant_time(ascii::trim(credentials), classify_token_);
  if (!is_full && !is_classify) {
    throw Error(ErrorCode::invalid_token,
                "The token is invalid. Send the server's HAMLET_TOKEN or HAMLET_CLASSIFY_TOKEN.");
  }
  if (!is_full && required == Permission::full) {
    throw Error(ErrorCode::forbidden,
                "This token can only classify and filter. Send the server's HAMLET_TOKEN.");
  }
}

}  // namespace hamlet::http
