#include <algorithm>
#include <cmath>
#include <functional>
#include <variant>

#include "server/http/api.hpp"
#include "server/http/body.hpp"
#include "server/http/parameters.hpp"
#include "server/http/problem.hpp"
#include "server/service/arguments.hpp"
#include "server/service/json.hpp"

namespace hamlet::http {
namespace {

using training::Trainer;
using training::TrainingReport;
using Action = TrainingReport::Action;

/// `label` is nullopt if the corpus has its own labels, or is to be forgotten.
Reply handle_upload(const Trainer& trainer, Action action, std::optional<Label> label,
                    const Request& request) {
  training::TrainingOptions options = parse_training_options(request);
  options.dry_run = request.query.get_flag("dry_run");
  const auto train = [&trainer, &request, action, label, options,
                      reader_options = parse_reader_options(request)](auto on_progress) {
    corpus::Source source = request.body;
    source.label = label;
    return service::to_json(
        trainer.train_corpus({&source, 1}, action, options, {reader_options, on_progress}));
  };
  if (!request.query.get_flag("progress")) return {.body = train(nullptr)};

  const bool cancellable = request.query.get_flag("cancellable");
  const auto stream = [train, cancellable](const Reply::Sink& write) {
    write(train([&](const TrainingReport& partial_report, double fraction_read) {
      try {
        write(service::to_json(partial_report, fraction_read));
        write("");
      } catch (const Error& error) {
        // Unless `cancellable`, training continues after the client disconnects.
        if (cancellable || error.get_code() != ErrorCode::client_disconnected) throw;
      }
    }));
  };
  return {.content_type = json_lines, .stream = stream};
}

std::optional<net::PoolId> select_upload_pool(const Request& request) {
  return is_small_body(request.body) ? net::PoolId::write : net::PoolId::bulk;
}

Route make_upload_route(std::string_view path, const Trainer& trainer, Action action,
                        std::optional<Label> label = {}) {
  return {.method = "POST",
          .path = path,
          .body_kind = BodyKind::corpus,
          .parameters = add_reader_parameters(
              {"model", "user", "source", "dry_run", "progress", "cancellable"}),
          .select_pool = select_upload_pool,
          .handler = std::bind_front(handle_upload, std::cref(trainer), action, label)};
}

Reply handle_relabel(const Trainer& trainer, const Request& request) {
  const Digest id = service::parse_id(request.path_argument);
  const Label label = service::parse_label_json(std::get<std::string_view>(request.body.bytes));
  return {.body =
              service::to_json(trainer.train_by_id(id, label, parse_training_options(request)))};
}

Reply handle_forget(const Trainer& trainer, const Request& request) {
  const Digest id = service::parse_id(request.path_argument);
  return {.body = service::to_json(
              trainer.train_by_id(id, std::nullopt, parse_training_options(request)))};
}

Reply handle_prune(const Trainer& trainer, const Request& request) {
  constexpr double max_days = 1e6;
  const std::optional<double> days = request.query.get_number("older_than_days");
  const std::optional<std::size_t> newest = request.query.get_count("keep_newest");
  const bool is_valid_age = days > 0 && days < max_days;
  if ((!days && !newest) || newest == 0U || (days && !is_valid_age)) {
    throw Error(ErrorCode::invalid_argument,
                "Give `older_than_days` or `keep_newest`, or both, each above 0.");
  }
  training::Retention retention;
  if (days) retention.age = std::chrono::seconds(std::llround(*days * 24 * 3600));
  if (newest) {
    retention.newest = static_cast<std::int64_t>(std::min<std::size_t>(*newest, INT64_MAX));
  }
  return {.body = service::to_json(trainer.prune_model(retention, parse_model(request),
                                                       request.query.get_flag("dry_run")))};
}

}  // namespace

Routes make_training_routes(const Trainer& trainer) {
  return {make_upload_route("/v1/train/spam", trainer, Action::learn, Label::spam),
          make_upload_route("/v1/train/ham", trainer, Action::learn, Label::ham),
          make_upload_route("/v1/train", trainer, Action::learn),
          make_upload_route("/v1/forget", trainer, Action::forget),
          {.method = "POST",
           .path = "/v1/prune",
           .parameters = {"model", "older_than_days", "keep_newest", "dry_run"},
           .select_pool = make_pool_selector(net::PoolId::bulk),
           .handler = std::bind_front(handle_prune, std::cref(trainer))},
          {.method = "PUT",
           .path = "/v1/messages/{id}",
           .body_kind = BodyKind::message,
           .parameters = {"model", "user"},
           .select_pool = make_pool_selector(net::PoolId::write),
           .handler = std::bind_front(handle_relabel, std::cref(trainer))},
          {.method = "DELETE",
           .path = "/v1/messages/{id}",
           .parameters = {"model", "user"},
           .select_pool = make_pool_selector(net::PoolId::write),
           .handler = std::bind_front(handle_forget, std::cref(trainer))}};
}

}  // namespace hamlet::http
