#pragma once

#include "server/metrics.hpp"
#include "server/net/address.hpp"
#include "server/net/server.hpp"
#include "server/service/classifier.hpp"
#include "server/spamd/settings.hpp"
#include "server/training/trainer.hpp"

namespace hamlet::spamd {

/// Throws invalid_config if listen() would reject `settings`.
void validate_settings(const Settings& settings);

/// Serves SpamAssassin's spamd protocol, one request per connection, and returns the bound address.
/// Throws as validate_settings() and Server::listen() do.
net::Address listen(net::Server& server, const Settings& settings,
                    const service::Classifier& classifier, const training::Trainer& trainer,
                    Metrics& metrics);

}  // namespace hamlet::spamd
