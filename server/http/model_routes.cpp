#include <functional>

#include "classifier/text/format.hpp"
#include "server/http/api.hpp"
#include "server/http/parameters.hpp"
#include "server/service/json.hpp"

namespace hamlet::http {
namespace {

Reply handle_get_model(Store& store, const Request& request) {
  return {.body = to_json(describe_model(store, parse_model(request)))};
}

Reply handle_list_models(Store& store, const Request& /*request*/) {
  return {.body = to_json(service::list_models(store))};
}

Reply handle_delete_model(Store& store, const Request& request) {
  const service::ModelName model(request.path_argument);
  delete_model(store, model);
  return {.body = format_text("{{\"deleted\":{}}}\n", service::format_json_string(model.str()))};
}

Reply handle_evaluation(Store& store, const service::ClassifierConfig& classifier_config,
                        const Request& request) {
  service::EvaluationRequest options{.model = parse_model(request),
                                     .prior = request.query.get_number("prior"),
                                     .mislabelled = request.query.get_count("mislabelled")};
  options.false_positive_rate =
      request.query.get_number("ham_lost").value_or(options.false_positive_rate);
  return {.body = to_json(evaluate_model(store, classifier_config, options))};
}

Reply handle_backup(Store& store, const Request& request) {
  return {.content_type = "application/vnd.sqlite3",
          .fields =
              "Content-Disposition: attachment; filename=\"hamlet-backup.db\"\r\n"
              "Cache-Control: no-store\r\n",
          .buffer = std::make_unique<net::Buffer>(*request.quotas, service::create_backup(store))};
}

}  // namespace

Routes make_model_routes(Store& store, const service::ClassifierConfig& classifier_config) {
  return {{.method = "GET",
           .path = "/v1/model",
           .parameters = {"model"},
           .select_pool = make_pool_selector(net::PoolId::read),
           .handler = std::bind_front(handle_get_model, std::ref(store))},
          {.method = "GET",
           .path = "/v1/models",
           .select_pool = make_pool_selector(net::PoolId::read),
           .handler = std::bind_front(handle_list_models, std::ref(store))},
          {.method = "DELETE",
           .path = "/v1/models/{name}",
           .select_pool = make_pool_selector(net::PoolId::write),
           .handler = std::bind_front(handle_delete_model, std::ref(store))},
          {.method = "GET",
           .path = "/v1/evaluation",
           .parameters = {"model", "prior", "ham_lost", "mislabelled"},
           .select_pool = make_pool_selector(net::PoolId::bulk),
           .handler = std::bind_front(handle_evaluation, std::ref(store), classifier_config)},
          {.method = "GET",
           .path = "/v1/backup",
           .select_pool = make_pool_selector(net::PoolId::bulk),
           .handler = std::bind_front(handle_backup, std::ref(store))}};
}

}  // namespace hamlet::http
