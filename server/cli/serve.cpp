#include "server/serve.hpp"

#include "server/cli/commands.hpp"

namespace hamlet::cli {

void run_serve(const Settings& settings) {
  ServeSettings serve_settings = settings.serve;
  serve_settings.token = settings.token.read_value();
  serve_settings.classify_token = settings.classify_token.read_value();
  serve(serve_settings);
}

}  // namespace hamlet::cli
