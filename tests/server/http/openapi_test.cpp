#include <set>
#include <string>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include "classifier/text/ascii.hpp"
#include "server/http/api.hpp"
#include "server/http/problem.hpp"
#include "tests/support/running_server.hpp"
#include "tests/support/sample_mail.hpp"

namespace hamlet::test {
namespace {

using nlohmann::json;
using Names = std::set<std::string>;

json resolve_reference(const json& document, const json& node) {
  if (!node.contains("$ref")) return node;
  return document.at(json::json_pointer(node["$ref"].get<std::string>().substr(1)));
}

/// Returns each operation as "post /v1/classify", and each query parameter as "post
/// /v1/classify?prior".
Names get_documented_names(const json& document) {
  Names names;
  for (const auto& path : document["paths"].items()) {
    for (const auto& operation : path.value().items()) {
      const std::string name = operation.key() + ' ' + path.key();
      names.insert(name);
      for (const json& reference : operation.value().value("parameters", json::array())) {
        const json parameter = resolve_reference(document, reference);
        if (parameter["in"] == "query") {
          names.insert(name + '?' + parameter["name"].get<std::string>());
        }
      }
    }
  }
  return names;
}

Names get_routed_names() {
  const TemporaryDirectory directory;
  Store store({.location = directory / "hamlet.db", .create = true});
  const net::Server server({}, 1);
  Metrics metrics(store, server);
  const service::Classifier classifier(store, {});
  const training::Trainer trainer(store);
  Names names;
  for (const http::Routes& routes :
       {http::make_verdict_routes(classifier), http::make_training_routes(trainer),
        http::make_model_routes(store, {}), http::make_admin_routes(store, trainer),
        http::make_operator_routes(store, metrics, false)}) {
    for (const http::Route& route : routes) {
      const std::string name = ascii::to_lower(route.method) + ' ' + std::string(route.path);
      names.insert(name);
      for (const std::string_view parameter : route.parameters) {
        names.insert(name + '?' + std::string(parameter));
      }
    }
  }
  return names;
}

TEST_CASE("openapi: lists exactly the routes and their parameters") {
  RunningServer server;
  CHECK(json(get_documented_names(server.get("/openapi.json").parse_json())) ==
        json(get_routed_names()));
}

TEST_CASE("openapi: lists the members of the replies") {
  RunningServer server;
  server.train();
  const json document = server.get("/openapi.json").parse_json();
  const auto check_schema = [&](const std::string& name, const json& reply) {
    const json& schema = document["components"]["schemas"].at(name);
    for (const auto& member : reply.items()) {
      CHECK_MESSAGE(schema["properties"].contains(member.key()), name, ' ', member.key());
    }
    for (const json& required : schema.value("required", json::array())) {
      CHECK(reply.contains(required.get<std::string>()));
    }
  };
  const std::string mail = make_sample_mail(Label::spam, 1000);
  check_schema("Classification", server.post("/v1/classify?explain=1", mail).parse_json());
  check_schema("Learned", server.post("/v1/train/spam?dry_run", mail).parse_json());
  check_schema("Forgotten", server.post("/v1/forget", mail).parse_json());
  check_schema("Model", server.get("/v1/model").parse_json());
  check_schema("Evaluation", server.get("/v1/evaluation").parse_json());
  check_schema("Trainings", server.get("/v1/trainings").parse_json());
  check_schema("Training", server.get("/v1/trainings").parse_json()["trainings"].at(0));
  server.post("/v1/classify", mail);
  check_schema("PastVerdict", server.get("/v1/verdicts").parse_json()["verdicts"].at(0));
  check_schema("Day", server.get("/v1/verdicts/daily").parse_json()["days"].at(0));
  check_schema("Learned", server.post("/v1/train/spam", mail).parse_json());
  check_schema("Problem", server.get("/nothing").parse_json());
}

TEST_CASE("openapi: lists exactly the codes of problem documents") {
  Names expected;
  for (const std::string_view name : error_code_names) {
    const http::Reply reply = http::make_problem_reply({parse_error_code(name).value(), "Cause."});
    expected.insert(json::parse(reply.body)["code"].get<std::string>());
  }
  RunningServer server;
  const json schema = server.get("/openapi.json").parse_json()["components"]["schemas"]["Problem"];
  CHECK(json(schema["properties"]["code"]["enum"].get<Names>()) == json(expected));
}

}  // namespace
}  // namespace hamlet::test
