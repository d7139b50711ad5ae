#pragma once

#include "server/metrics.hpp"
#include "server/milter/settings.hpp"
#include "server/net/address.hpp"
#include "server/net/server.hpp"
#include "server/service/classifier.hpp"

namespace hamlet::milter {

/// Throws invalid_config if listen() would reject `settings`.
void validate_settings(const Settings& settings);

/// Serves the milter protocol of Postfix and Sendmail, and returns the bound address. A message
/// that cannot be classified is accepted. Throws as validate_settings() and Server::listen() do.
net::Address listen(net::Server& server, const Settings& settings,
                    const service::Classifier& classifier, Metrics& metrics);

}  // namespace hamlet::milter
