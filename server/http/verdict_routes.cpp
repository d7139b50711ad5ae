#include <functional>
#include <memory>
#include <string>
#include <variant>

#include "classifier/text/ascii.hpp"
#include "server/corpus/form_parts.hpp"
#include "server/http/api.hpp"
#include "server/http/body.hpp"
#include "server/http/parameters.hpp"
#include "server/http/problem.hpp"
#include "server/service/arguments.hpp"
#include "server/service/filter.hpp"
#include "server/service/json.hpp"

namespace hamlet::http {
namespace {

using service::Classifier;

std::string_view get_body_bytes(const Request& request) {
  return std::get<std::string_view>(request.body.bytes);
}

service::ClassifyOptions parse_classify_options(const Request& request) {
  service::ClassifyOptions classify_options{.model = parse_model(request),
                                            .prior = request.query.get_number("prior"),
                                            .dry_run = request.query.get_flag("dry_run")};
  if (const auto text = request.query.get_text("scoring")) {
    classify_options.scoring = service::parse_scoring(*text);
  }
  if (const auto text = request.query.get_text("explain")) {
    classify_options.explain = service::parse_explain(*text);
  }
  return classify_options;
}

std::optional<net::PoolId> select_mail_pool(const Classifier& classifier, const Request& request) {
  if (classifier.is_fast(get_body_bytes(request).size(), parse_classify_options(request))) {
    return std::nullopt;
  }
  return net::PoolId::read;
}

/// Returns whether the body is one raw message. Any other format may expand to any size.
bool is_plain_mail(const Request& request) {
  return is_one_message(request.body.content_type) && !request.query.get_flag("attached") &&
         !ascii::trim(get_body_bytes(request)).empty();
}

Reply handle_classify(const Classifier& classifier, const Request& request) {
  const service::ClassifyOptions classify_options = parse_classify_options(request);
  const std::string extracted =
      is_plain_mail(request)
          ? ""
          : corpus::read_single_message(request.body, parse_reader_options(request));
  const std::string_view mail = is_plain_mail(request) ? get_body_bytes(request) : extracted;
  return {.body = to_json(classifier.classify(mail, classify_options))};
}

Reply handle_classify_batch(const Classifier& classifier, const Request& request) {
  const auto stream = [&](const Reply::Sink& write) {
    classifier.classify(
        {&request.body, 1}, parse_reader_options(request), parse_classify_options(request),
        {.classified = [&](const corpus::Location& location, std::optional<Label> /*label*/,
                           const auto& result) { write(to_json(location, result)); },
         .skipped = [&](const corpus::Skipped& skipped) { write(service::to_json(skipped)); }});
  };
  return {.content_type = json_lines, .stream = stream};
}

/// Returns the body, or the only file of a multipart form, as sent by `curl -F`.
std::string_view get_message_to_filter(const Request& request) {
  const std::string_view body = get_body_bytes(request);
  const std::string& type = request.body.content_type;
  if (!ascii::starts_with(type, "multipart/form-data")) return body;
  const std::vector<corpus::FormPart> parts =
      corpus::parse_form_parts(corpus::Bytes::from_memory(body), type);
  if (parts.size() != 1 || parts.front().bytes.is_truncated) {
    throw Error(ErrorCode::invalid_input, "The form must contain exactly one complete file.");
  }
  return body.substr(parts.front().bytes.offset, parts.front().bytes.size);
}

Reply handle_filter(const Classifier& classifier, const Request& request) {
  const std::string_view message = get_message_to_filter(request);
  Reply reply{.content_type = "message/rfc822",
              .buffer = std::make_unique<net::Buffer>(*request.quotas)};
  reply.buffer->reserve(message.size() + service::max_verdict_bytes);
  service::filter_message(classifier, message, parse_classify_options(request),
                          [&](std::string_view chunk) { reply.buffer->append(chunk); });
  return reply;
}

}  // namespace

Routes make_verdict_routes(const Classifier& classifier) {
  return {{.method = "POST",
           .path = "/v1/classify",
           .permission = Permission::classify,
           .body_kind = BodyKind::message,
           .parameters = add_reader_parameters(
               {"model", "prior", "scoring", "explain", "dry_run", "mail_only"}),
           .select_pool =
               [&classifier](const Request& request) {
                 return is_plain_mail(request) ? select_mail_pool(classifier, request)
                                               : net::PoolId::read;
               },
           .handler = std::bind_front(handle_classify, std::cref(classifier))},
          {.method = "POST",
           .path = "/v1/classify/batch",
           .permission = Permission::classify,
           .body_kind = BodyKind::corpus,
           .parameters = add_reader_parameters({"model", "prior", "scoring", "explain"}),
           .select_pool = make_pool_selector(net::PoolId::bulk),
           .handler = std::bind_front(handle_classify_batch, std::cref(classifier))},
          {.method = "POST",
           .path = "/v1/filter",
           .permission = Permission::classify,
           .body_kind = BodyKind::mail,
           .parameters = {"model", "prior", "scoring", "dry_run"},
           .select_pool = std::bind_front(select_mail_pool, std::cref(classifier)),
           .handler = std::bind_front(handle_filter, std::cref(classifier))}};
}

}  // namespace hamlet::http
