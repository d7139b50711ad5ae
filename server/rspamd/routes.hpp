#pragma once

#include "server/http/route.hpp"
#include "server/service/classifier.hpp"
#include "server/training/trainer.hpp"

namespace hamlet::rspamd {

/// rspamd's HTTP protocol, for a separate port: /checkv2, /learnspam, /learnham and /ping. The
/// arguments must outlive the routes.
http::Routes make_routes(const service::Classifier& classifier, const training::Trainer& trainer);

}  // namespace hamlet::rspamd
