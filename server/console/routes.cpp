#include "server/console/routes.hpp"

#include <ranges>
#include <string>
#include <string_view>

#include "server/console/files.hpp"

namespace hamlet::console {
namespace {

/// The page displays untrusted mail. With Trusted Types required and no policy allowed, the browser
/// cannot convert any string to markup or script.
constexpr std::string_view header_fields =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'\r\n"
    "Referrer-Policy: same-origin\r\n"
    "Cache-Control: no-cache\r\n";

std::string_view get_content_type(std::string_view path) {
  if (path.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (path.ends_with(".css")) return "text/css; charset=utf-8";
  if (path.ends_with(".svg")) return "image/svg+xml";
  return "text/html; charset=utf-8";
}

http::Route make_file_route(const File& file) {
  return {.method = "GET",
          .path = file.path.ends_with("/index.html") ? "/" : file.path,
          .permission = http::Permission::none,
          .ignores_query = true,
          .handler = [file](const http::Request& /*request*/) {
            return http::Reply{.content_type = get_content_type(file.path),
                               .body = std::string(file.bytes),
                               .fields = std::string(header_fields)};
          }};
}

}  // namespace

http::Routes make_routes() {
  return get_files() | std::views::transform(make_file_route) | std::ranges::to<http::Routes>();
}

}  // namespace hamlet::console
