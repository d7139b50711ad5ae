#include "server/serve.hpp"

#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include "classifier/text/format.hpp"
#include "server/common/log.hpp"
#include "server/common/service_manager.hpp"
#include "server/console/routes.hpp"
#include "server/http/api.hpp"
#include "server/http/handler.hpp"
#include "server/metrics.hpp"
#include "server/milter/handler.hpp"
#include "server/net/server.hpp"
#include "server/rspamd/routes.hpp"
#include "server/service/verdict_fields.hpp"
#include "server/spamd/handler.hpp"

namespace hamlet {
namespace {

StoreOptions make_store_options(const ServeSettings& settings) {
  StoreOptions options = settings.store;
  // With no token, every local user could read the senders and subjects.
  if (settings.token.empty()) options.keeps_summaries = false;
  options.create = true;
  options.residency = Residency::following;
  options.on_health_change = [](const Error* failure) {
    if (failure) log::error("storage_failed", {{"cause", failure->what()}});
    if (!failure) log::info("storage_recovered");
  };
  return options;
}

void log_verdict(const service::Classification& result) {
  log::info("verdict", {{"id", to_string(result.id)},
                        {"message_id", result.message_id},
                        {"model", result.model},
                        {"verdict", get_name(result.verdict)},
                        {"score", format_text("{:.1f}", service::compute_spam_score(result))},
                        {"probability", format_text("{:.6f}", result.posterior.probability)}});
}

void log_listening(std::string_view protocol, const net::Address& address) {
  log::info("listening", {{"protocol", protocol}, {"address", to_string(address)}});
}

std::optional<http::Access> make_rspamd_access(const ServeSettings& settings) {
  net::Allowlist scanner_allowlist(settings.rspamd.allow, "--rspamd-allow");
  if (settings.rspamd.listen.empty()) return std::nullopt;
  return http::Access(settings.token, settings.classify_token,
                      net::parse_address(settings.rspamd.listen), std::move(scanner_allowlist));
}

/// Logs each kind of warning about the shared model when it first appears. Thread-safe.
class WarningLog {
 public:
  void update(const std::vector<service::Warning>& warnings) {
    const std::scoped_lock lock(mutex_);
    const std::set<std::string> previous = std::exchange(kinds_, {});
    for (const auto& [kind, detail] : warnings) {
      kinds_.insert(kind);
      if (!previous.contains(kind)) {
        log::warning("training_unsound", {{"kind", kind}, {"detail", detail}});
      }
    }
  }

 private:
  std::mutex mutex_;
  std::set<std::string> kinds_;  ///< Guarded by mutex_.
};

http::Routes concatenate_routes(std::initializer_list<http::Routes> tables) {
  http::Routes all;
  for (const http::Routes& table : tables) all.insert(all.end(), table.begin(), table.end());
  return all;
}

}  // namespace

void serve(const ServeSettings& settings) {
  // Validate the settings before creating a database.
  const net::Address address = net::parse_address(settings.listen);
  http::Access access(settings.token, settings.classify_token, address);
  settings.classifier_config.validate();
  const std::optional<http::Access> rspamd_access = make_rspamd_access(settings);
  milter::validate_settings(settings.milter);
  spamd::validate_settings(settings.spamd);

  net::Server server(settings.limits, settings.classifier_config.threads);
  Store store(make_store_options(settings));
  Metrics metrics(store, server);
  WarningLog warning_log;
  const auto log_warnings = [&] {
    warning_log.update(service::list_warnings(store, shared_model));
  };
  const service::Classifier classifier(store, settings.classifier_config,
                                       [&](const service::Classification& result) {
                                         metrics.count_verdict(result.verdict);
                                         if (settings.verdict_log) log_verdict(result);
                                         if (result.reason == Reason::domain_mismatch)
                                           log_warnings();
                                       });
  const training::Trainer trainer(
      store, settings.classifier_config,
      {.on_outcome = [&](Outcome outcome) { metrics.count_outcome(outcome); },
       .on_finished =
           [&](const training::TrainingReport& report) {
             if (report.model == shared_model) warning_log.update(report.warnings);
           }});
  trainer.maintain_models();
  log_warnings();

  if (!settings.milter.listen.empty()) {
    log_listening("milter", milter::listen(server, settings.milter, classifier, metrics));
  }
  if (rspamd_access) {
    log_listening("rspamd", http::listen(server, net::parse_address(settings.rspamd.listen),
                                         {rspamd::make_routes(classifier, trainer), *rspamd_access,
                                          settings.limits.upload_bytes},
                                         metrics));
  }
  if (!settings.spamd.listen.empty()) {
    log_listening("spamd", spamd::listen(server, settings.spamd, classifier, trainer, metrics));
  }

  const bool has_token = !settings.token.empty() || !settings.classify_token.empty();
  http::Routes routes = concatenate_routes(
      {http::make_verdict_routes(classifier), http::make_training_routes(trainer),
       http::make_model_routes(store, settings.classifier_config),
       http::make_admin_routes(store, trainer),
       http::make_operator_routes(store, metrics, has_token), console::make_routes()});
  const net::Address bound =
      http::listen(server, address,
                   {std::move(routes), std::move(access), settings.limits.upload_bytes}, metrics);
  log_listening("http", bound);

  notify_ready();
  server.run();
  log::info("stopped");
}

}  // namespace hamlet
