#pragma once

#include <set>
#include <string_view>

#include "server/http/route.hpp"

/// Matches a request line to a route. Thread-safe.
namespace hamlet::http {

/// A request's target, still percent-encoded.
struct Target {
  explicit Target(std::string_view text);

  std::string_view path;
  std::string_view query;
};

/// Returns null if no route matches.
const Route* find_route(const Routes& routes, std::string_view method, const Target& target);

/// Returns the methods that have a route for the path of `target`.
std::set<std::string_view> find_allowed_methods(const Routes& routes, const Target& target);

/// Throws method_not_allowed or unknown_route, with the valid alternatives in the message.
[[noreturn]] void throw_routing_error(const Routes& routes, std::string_view method,
                                      const Target& target);

/// Returns the request without its body. Throws Error for an invalid query or path argument.
Request make_request(const Route& route, const Target& target);

}  // namespace hamlet::http
