#include "server/rspamd/routes.hpp"

#include <functional>
#include <variant>

#include <nlohmann/json.hpp>

#include "classifier/mail/header.hpp"
#include "classifier/text/ascii.hpp"
#include "server/http/parameters.hpp"
#include "server/service/filter.hpp"

namespace hamlet::rspamd {
namespace {

using http::Reply;
using http::Request;
using Json = nlohmann::json;

std::string_view get_body(const Request& request) {
  return std::get<std::string_view>(request.body.bytes);
}

bool is_zstd(const Request& request) { return get_body(request).starts_with("\x28\xB5\x2F\xFD"); }

/// Returns the body as one message, regardless of Content-Type: rspamc sends text/plain. A
/// decompressed body is stored in `buffer`.
std::string_view decode_mail(const Request& request, std::string& buffer) {
  if (!is_zstd(request)) return get_body(request);
  return buffer = corpus::read_single_message({.bytes = get_body(request)}, {});
}

/// Clients add X-Spam, X-Spam-Score and X-Spam-Status themselves, and match the names to remove
/// case-sensitively.
Json make_header_edits(std::string_view mail, const service::MailVerdict& result) {
  constexpr int all_occurrences = 0;
  Json removals = Json::object();
  LimitsReached ignored;
  const Entity entity = parse_entity(strip_envelope(mail), ignored);
  for (const HeaderField& field : entity.header) {
    if (service::is_verdict_name(field.name) || ascii::equals(field.name, "x-spam")) {
      removals[std::string(field.name)] = all_occurrences;
    }
  }
  const service::VerdictField flag = service::make_verdict_fields(result).front();
  return {{"remove_headers", removals}, {"add_headers", Json::object({{flag.name, flag.value}})}};
}

Reply handle_check(const service::Classifier& classifier, const Request& request) {
  std::string buffer;
  const std::string_view mail = decode_mail(request, buffer);
  const service::MailVerdict result =
      classify_unless_oversized(classifier, mail, {.model = http::parse_model(request)});
  const std::string symbol(service::get_verdict_symbol(result));
  const double score = service::compute_spam_score(result);
  Json reply{{"is_skipped", false},
             {"score", score},
             {"required_score", service::required_score},
             {"action", is_spam(result) ? "add header" : "no action"},
             {"milter", make_header_edits(mail, result)}};
  reply["symbols"][symbol] = {{"name", symbol}, {"score", score}};
  if (result) {
    reply["symbols"][symbol]["options"] = Json::array({"id=" + to_string(result->id)});
    std::string_view id = result->message_id;
    if (id.starts_with('<') && id.ends_with('>')) id = id.substr(1, id.size() - 2);
    reply["message-id"] = id;
  }
  return {.body = reply.dump()};
}

Reply handle_learn(const training::Trainer& trainer, Label label, const Request& request) {
  std::string buffer;
  const training::TrainingReport report = trainer.train_message(
      decode_mail(request, buffer), label, http::parse_training_options(request, "rspamd"));
  if (report.duplicates == 0) return {.body = R"({"success":true})"};
  const std::string error =
      "The message has been already learned as " + std::string(get_name(label));
  return {.status = 208, .body = Json::object({{"error", error}}).dump()};
}

http::Route make_learn_route(std::string_view path, const training::Trainer& trainer, Label label) {
  return {.method = "POST",
          .path = path,
          .body_kind = http::BodyKind::message,
          .parameters = {"model", "user"},
          .content_coding = "zstd",
          .select_pool = http::make_pool_selector(net::PoolId::write),
          .handler = std::bind_front(handle_learn, std::cref(trainer), label)};
}

}  // namespace

http::Routes make_routes(const service::Classifier& classifier, const training::Trainer& trainer) {
  const auto select_check_pool = [&classifier](const Request& request) {
    const bool is_fast =
        !is_zstd(request) &&
        classifier.is_fast(get_body(request).size(), {.model = http::parse_model(request)});
    return is_fast ? std::nullopt : std::optional(net::PoolId::read);
  };
  return {{.method = "POST",
           .path = "/checkv2",
           .permission = http::Permission::classify,
           .body_kind = http::BodyKind::mail,
           .parameters = {"model"},
           .content_coding = "zstd",
           .select_pool = select_check_pool,
           .handler = std::bind_front(handle_check, std::cref(classifier))},
          make_learn_route("/learnspam", trainer, Label::spam),
          make_learn_route("/learnham", trainer, Label::ham),
          {.method = "GET",
           .path = "/ping",
           .permission = http::Permission::none,
           .handler = [](const Request& /*request*/) {
             return Reply{.content_type = "text/plain", .body = "pong\r\n"};
           }}};
}

}  // namespace hamlet::rspamd
