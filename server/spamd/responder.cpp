#include "server/spamd/responder.hpp"

#include "classifier/limits.hpp"
#include "classifier/text/format.hpp"
#include "server/service/filter.hpp"
#include "server/spamd/decompress.hpp"
#include "server/spamd/reply.hpp"
#include "storage/error.hpp"

namespace hamlet::spamd {
namespace {

Error make_too_large_error(const Request& request) {
  return {ErrorCode::too_large, format_text("This command takes a message of up to {} MiB.",
                                            get_buffer_sizes(request).max_total_bytes >> 20U)};
}

}  // namespace

net::Buffer::Sizes get_buffer_sizes(const Request& request) {
  return {.max_memory_bytes = max_message_bytes,
          .max_total_bytes = request.returns_message() ? max_returned_bytes : max_message_bytes};
}

Responder::Responder(const Settings& settings, const service::Classifier& classifier,
                     const training::Trainer& trainer)
    : allows_tell_(settings.tell),
      has_user_models_(settings.user_models),
      classifier_(classifier),
      trainer_(trainer) {}

std::optional<net::PoolId> Responder::select_pool(const Request& request,
                                                  std::size_t body_bytes) const {
  if (request.command == Command::tell) return net::PoolId::write;
  if (request.compressed || !classifier_.is_fast(body_bytes, make_classify_options(request))) {
    return net::PoolId::read;
  }
  return std::nullopt;
}

std::string Responder::respond(const Request& request, net::Buffer& body, net::BufferQuotas& quotas,
                               net::Buffer& reply_body) const {
  const bool is_tell = request.command == Command::tell;
  if (is_tell && !allows_tell_) {
    throw Error(ErrorCode::forbidden, "TELL is off. Start Hamlet with --spamd-tell.");
  }
  const bool is_compressed = request.compressed && !body.has_overflowed();
  net::Buffer decompressed(quotas, get_buffer_sizes(request));
  if (is_compressed) decompress_zlib(body.view(), decompressed);
  net::Buffer& message = is_compressed ? decompressed : body;
  return is_tell ? handle_tell(request, message) : handle_classify(request, message, reply_body);
}

std::string Responder::handle_classify(const Request& request, net::Buffer& message,
                                       net::Buffer& reply_body) const {
  if (message.has_overflowed() && request.returns_message()) throw make_too_large_error(request);
  if (message.has_overflowed()) return format_verdict_reply(request, "", std::nullopt, reply_body);
  const std::string_view mail = message.view();
  return format_verdict_reply(
      request, mail, classify_unless_oversized(classifier_, mail, make_classify_options(request)),
      reply_body);
}

std::string Responder::handle_tell(const Request& request, net::Buffer& message) const {
  if (message.has_overflowed()) throw make_too_large_error(request);
  if (message.size() == 0) throw Error(ErrorCode::invalid_input, "TELL needs a message.");
  // No fallback to the shared model: one user's labels must not change every user's verdicts.
  const auto model = find_model(request);
  if (!model) {
    throw Error(ErrorCode::invalid_argument, "User must be a name such as ann@example.org.");
  }

  training::TrainingReport report;
  const TrainingClient client{"spamd", request.user.value_or("")};
  if (request.learn)
    report = trainer_.train_message(message.view(), request.learn, {*model, client});
  if (request.forget)
    report = trainer_.train_message(message.view(), std::nullopt, {*model, client});
  return format_tell_reply(request, report.learned + report.relabelled + report.forgotten > 0);
}

std::optional<service::ModelName> Responder::find_model(const Request& request) const {
  if (!has_user_models_ || !request.user) return service::ModelName();
  try {
    return service::ModelName(*request.user);
  } catch (const Error&) {
    return std::nullopt;
  }
}

service::ClassifyOptions Responder::make_classify_options(const Request& request) const {
  return {.model = find_model(request).value_or(service::ModelName())};
}

}  // namespace hamlet::spamd
