#pragma once

#include "server/http/route.hpp"

namespace hamlet::console {

/// Serves the page at / and its assets under /console/. They contain no data, so they need no
/// token.
http::Routes make_routes();

}  // namespace hamlet::console
