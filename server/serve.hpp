#pragma once

#include <string>

#include "server/milter/settings.hpp"
#include "server/net/limits.hpp"
#include "server/rspamd/settings.hpp"
#include "server/service/classifier.hpp"
#include "server/spamd/settings.hpp"
#include "storage/store.hpp"

namespace hamlet {

struct ServeSettings {
  StoreOptions store{.location = "hamlet.db"};    ///< serve() sets `create` and `residency`.
  std::string listen = "127.0.0.1:8425";          ///< Port 0 selects a free port, which is logged.
  std::string token{};                            ///< The bearer token with full access.
  std::string classify_token{};                   ///< The bearer token for classify and filter.
  service::ClassifierConfig classifier_config{};  ///< `threads` is also the event loop count.
  net::Limits limits{};
  bool verdict_log = false;
  milter::Settings milter{};
  rspamd::Settings rspamd{};
  spamd::Settings spamd{};
};

/// Runs the server until SIGTERM or SIGINT. Throws Error if a setting is invalid, the database
/// cannot be opened or an address cannot be bound.
void serve(const ServeSettings& settings);

}  // namespace hamlet
