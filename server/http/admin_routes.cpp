#include <algorithm>
#include <variant>

#include "server/http/api.hpp"
#include "server/http/parameters.hpp"
#include "server/service/arguments.hpp"
#include "server/service/json.hpp"
#include "server/service/sender_rules.hpp"

namespace hamlet::http {
namespace {

/// Returns nullopt, which selects all models, if `model` is absent.
std::optional<std::string> parse_model_filter(const Request& request) {
  if (!request.query.get_text("model")) return std::nullopt;
  return parse_model(request).str();
}

TrainingFilter parse_training_filter(const Request& request) {
  TrainingFilter filter{.model = parse_model_filter(request)};
  if (!request.path_argument.empty()) filter.id = service::parse_training_id(request.path_argument);
  if (const auto user = request.query.get_text("user"))
    filter.user = service::normalize_user(*user);
  if (const auto since = request.query.get_count("since")) {
    filter.since = static_cast<std::int64_t>(std::min<std::size_t>(*since, INT64_MAX));
  }
  filter.limit = request.query.get_count("limit").value_or(filter.limit);
  return filter;
}

std::string get_verdicts(Store& store, const Request& request) {
  VerdictFilter filter{.model = parse_model_filter(request),
                       .search = std::string(request.query.get_text("search").value_or("")),
                       .sorts_by_uncertainty = request.query.get_flag("least_sure")};
  if (const auto text = request.query.get_text("verdict")) {
    filter.verdict = service::parse_verdict(*text);
  }
  filter.limit = request.query.get_count("limit").value_or(filter.limit);
  return service::to_json(store.verdict_log.list_verdicts(filter),
                          store.verdict_log.has_summaries());
}

std::string get_days(Store& store, const Request& /*request*/) {
  return service::to_json(store.verdict_log.list_days());
}

std::string get_trainings(Store& store, const Request& request) {
  return service::to_json(store.training_log.list_trainings(parse_training_filter(request)));
}

std::string delete_trainings(const training::Trainer& trainer, const Request& request) {
  return service::to_json(
      trainer.undo_trainings(parse_training_filter(request), request.query.get_flag("dry_run")));
}

std::string get_senders(Store& store, const Request& request) {
  return service::to_json(service::list_rules(store, parse_model_filter(request)));
}

std::string set_sender(Store& store, const Request& request, std::optional<Label> verdict) {
  const SenderRule rule =
      service::set_rule(store, request.path_argument, verdict, parse_model(request));
  return service::to_json(std::span(&rule, 1));
}

std::string put_sender(Store& store, const Request& request) {
  const Label verdict =
      service::parse_label_json(std::get<std::string_view>(request.body.bytes), "verdict");
  return set_sender(store, request, verdict);
}

std::string delete_sender(Store& store, const Request& request) {
  return set_sender(store, request, std::nullopt);
}

}  // namespace

Routes make_admin_routes(Store& store, const training::Trainer& trainer) {
  const auto make_route = [&store](std::string_view method, std::string_view path,
                                   std::initializer_list<std::string_view> parameters,
                                   net::PoolId pool, auto handler) {
    return Route{.method = method,
                 .path = path,
                 .body_kind = method == "PUT" ? BodyKind::message : BodyKind::none,
                 .parameters = parameters,
                 .select_pool = make_pool_selector(pool),
                 .handler = [&store, handler](const Request& request) {
                   return Reply{.body = handler(store, request),
                                .fields = "Cache-Control: no-store\r\n"};
                 }};
  };
  const auto undo = [&trainer](Store& /*store*/, const Request& request) {
    return delete_trainings(trainer, request);
  };
  using net::PoolId;
  return {// This flushes the pending log entries, so it must not block the read pool.
          make_route("GET", "/v1/verdicts", {"verdict", "search", "model", "least_sure", "limit"},
                     PoolId::write, get_verdicts),
          make_route("GET", "/v1/verdicts/daily", {}, PoolId::read, get_days),
          make_route("GET", "/v1/trainings", {"user", "since", "model", "limit"}, PoolId::read,
                     get_trainings),
          make_route("DELETE", "/v1/trainings", {"user", "since", "model", "dry_run"}, PoolId::bulk,
                     undo),
          make_route("DELETE", "/v1/trainings/{training}", {"dry_run"}, PoolId::bulk, undo),
          make_route("GET", "/v1/senders", {"model"}, PoolId::read, get_senders),
          make_route("PUT", "/v1/senders/{sender}", {"model"}, PoolId::write, put_sender),
          make_route("DELETE", "/v1/senders/{sender}", {"model"}, PoolId::write, delete_sender)};
}

}  // namespace hamlet::http
