#include <filesystem>
#include <optional>

#include "classifier/text/format.hpp"
#include "server/cli/backend.hpp"
#include "server/cli/terminal.hpp"
#include "server/http/api.hpp"
#include "server/http/router.hpp"
#include "server/service/temporary_database.hpp"
#include "storage/error.hpp"

namespace hamlet::cli {
namespace {

/// Identifies the command line in the training log.
constexpr const char* client_protocol = "cli";

class LocalBackend : public Backend {
 public:
  LocalBackend(const Settings& settings, AccessMode mode)
      : settings_(settings),
        store_(mode == AccessMode::train ? open_store_for_training()
                                         : Store(settings.serve.store)) {}

  std::string send_request(const Request& request) override {
    const training::Trainer trainer = make_trainer();
    http::Routes routes = http::make_training_routes(trainer);
    routes.append_range(http::make_admin_routes(store_, trainer));

    const std::string target_text = request.format_target();
    const http::Target target(target_text);
    const http::Route* route = http::find_route(routes, request.method, target);
    if (!route) throw Error(ErrorCode::internal_error, "No local route matches " + request.path);
    http::Request routed_request = http::make_request(*route, target);
    routed_request.body.bytes = request.body;
    routed_request.client_protocol = client_protocol;
    return route->handler(routed_request).body;
  }

  void classify_messages(Sources sources, const service::VerdictVisitor& visitor) override {
    make_classifier().classify(sources, settings_.corpus_options, settings_.classify_options,
                               visitor);
  }

  void filter_message(std::string_view message, const service::Sink& sink) override {
    service::filter_message(make_classifier(), message, settings_.classify_options, sink);
  }

  TrainingReport train_model(TrainingAction action, Sources sources) override {
    return make_trainer().train_corpus(
        sources, action,
        {settings_.get_model(),
         {client_protocol, get_training_user(settings_), join_paths(sources)},
         settings_.is_dry_run},
        {settings_.corpus_options,
         [](const TrainingReport& /*report*/, double fraction) { show_progress(fraction); }});
  }

 private:
  /// A dry run on a missing or empty database uses a temporary one.
  Store open_store_for_training() {
    StoreOptions options = settings_.serve.store;
    options.create = !settings_.is_dry_run;
    if (!is_postgres_url(options.location) && !std::filesystem::exists(options.location)) {
      print_diagnostic(format_text("The database {} does not exist. {}", options.location,
                                   options.create ? "Creating it." : "Training would create it."));
      if (!options.create) options = temporary_database_.emplace().get_options();
    }
    try {
      return Store(options);
    } catch (const Error& error) {
      if (error.get_code() != ErrorCode::empty_database) throw;
      return Store(temporary_database_.emplace().get_options());
    }
  }

  service::Classifier make_classifier() { return {store_, settings_.serve.classifier_config}; }
  training::Trainer make_trainer() {
    return training::Trainer(store_, settings_.serve.classifier_config);
  }

  const Settings& settings_;
  std::optional<service::TemporaryDatabase> temporary_database_;  ///< Must outlive store_.
  Store store_;
};

}  // namespace

std::unique_ptr<Backend> open_local_backend(const Settings& settings, AccessMode mode) {
  return std::make_unique<LocalBackend>(settings, mode);
}

}  // namespace hamlet::cli
