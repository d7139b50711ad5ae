#include "server/http/router.hpp"

#include <algorithm>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "server/http/problem.hpp"

namespace hamlet::http {
namespace {

std::string_view get_path_prefix(const Route& route) {
  return route.path.substr(0, route.path.find('{'));
}

bool has_path(const Route& route, std::string_view path) {
  if (!route.path.ends_with('}')) return path == route.path;
  return path.starts_with(get_path_prefix(route)) && path != get_path_prefix(route);
}

/// Returns the API paths under the longest proper prefix of `path` that has any.
std::set<std::string_view> find_similar_paths(const Routes& routes, std::string_view path) {
  std::set<std::string_view> similar;
  while (similar.empty() && path.find('/', 1) != std::string_view::npos) {
    path = path.substr(0, path.rfind('/'));
    for (const Route& route : routes) {
      if (route.permission != Permission::none && route.path.starts_with(path)) {
        similar.insert(route.path);
      }
    }
  }
  return similar;
}

}  // namespace

Target::Target(std::string_view text) {
  // The absolute form, which a server must accept too (RFC 9112, 3.2.2).
  if (constexpr std::string_view scheme = "http://"; ascii::starts_with(text, scheme)) {
    text.remove_prefix(std::min(text.find('/', scheme.size()), text.size()));
  }
  path = ascii::take_until(text, '?');
  query = text;
}

const Route* find_route(const Routes& routes, std::string_view method, const Target& target) {
  if (method == "HEAD") method = "GET";
  const auto found = std::ranges::find_if(routes, [&](const Route& route) {
    return route.method == method && has_path(route, target.path);
  });
  return found == routes.end() ? nullptr : &*found;
}

std::set<std::string_view> find_allowed_methods(const Routes& routes, const Target& target) {
  std::set<std::string_view> methods;
  for (const Route& route : routes) {
    if (has_path(route, target.path)) methods.insert(route.method);
  }
  if (methods.contains("GET")) methods.insert("HEAD");
  return methods;
}

void throw_routing_error(const Routes& routes, std::string_view method, const Target& target) {
  if (const auto methods = find_allowed_methods(routes, target); !methods.empty()) {
    throw Error(ErrorCode::method_not_allowed,
                format_text("This route takes {}, not {}.", join_strings(methods, " or "),
                            quote_text(method)));
  }
  const std::set<std::string_view> similar = find_similar_paths(routes, target.path);
  const std::string hint =
      similar.empty() ? "" : format_text("Try {}. ", join_strings(similar, ", "));
  throw Error(ErrorCode::unknown_route,
              format_text("There is no route {}. {}/openapi.json lists them all.",
                          quote_text(target.path), hint));
}

Request make_request(const Route& route, const Target& target) {
  Request request;
  if (route.path.ends_with('}')) {
    request.path_argument = decode_url_component(target.path.substr(get_path_prefix(route).size()));
  }
  if (!route.ignores_query) {
    request.query = Query(target.query);
    request.query.validate_names(route.parameters);
  }
  return request;
}

}  // namespace hamlet::http
