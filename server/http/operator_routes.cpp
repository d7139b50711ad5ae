#include <functional>

#include "classifier/text/format.hpp"
#include "server/http/api.hpp"
#include "server/http/parameters.hpp"
#include "server/service/json.hpp"

namespace hamlet::http {
namespace {

// NOLINTNEXTLINE(modernize-avoid-c-arrays): only a C array takes its size from #embed.
constexpr unsigned char openapi_json[] = {
#embed "openapi.json"
};

/// Classification uses the in-memory model, so a storage failure gives 200 unless `strict` is set.
/// All servers share the database, and a load balancer would otherwise remove them all at once.
Reply handle_health(const Store& store, bool has_token, const Request& request) {
  const bool strict = request.query.get_flag("strict");
  const std::optional<Error> last_error = store.database.get_last_error();
  if (!last_error) return {.body = "{\"status\":\"ok\"}\n"};
  const std::string cause =
      has_token ? "The database cannot be reached or written. A training request returns the cause."
                : last_error->what();
  return {.status = strict ? 503 : 200,
          .body = format_text("{{\"status\":\"degraded\",\"store\":{}}}\n",
                              service::format_json_string(cause))};
}

}  // namespace

Routes make_operator_routes(const Store& store, Metrics& metrics, bool has_token) {
  return {{.method = "GET",
           .path = "/healthz",
           .permission = Permission::none,
           .parameters = {"strict"},
           .handler = std::bind_front(handle_health, std::cref(store), has_token)},
          {.method = "GET",
           .path = "/metrics",
           .select_pool = make_pool_selector(net::PoolId::read),
           .handler =
               [&metrics](const Request& /*request*/) {
                 return Reply{.content_type = "text/plain; version=0.0.4; charset=utf-8",
                              .body = metrics.format_exposition()};
               }},
          {.method = "GET",
           .path = "/openapi.json",
           .permission = Permission::classify,
           .handler = [](const Request& /*request*/) {
             return Reply{.body = std::string(std::from_range, openapi_json)};
           }}};
}

}  // namespace hamlet::http
