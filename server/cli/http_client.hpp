#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "server/cli/request.hpp"
#include "server/cli/settings.hpp"
#include "storage/error.hpp"

namespace hamlet::cli {

/// Sends requests to one Hamlet server over one connection. It follows no redirect and uses no
/// proxy, so mail and the token go only to --server. Any reply other than 200 is thrown as an
/// Error. Not thread-safe.
class HttpClient {
 public:
  using LineHandler = std::function<void(std::string_view)>;

  HttpClient(const ClientSettings& settings, const std::string& token);
  ~HttpClient();

  /// Returns the body of the reply. The timeout applies to the whole request.
  std::string send_request(const Request& request) { return perform_request(request, {}); }

  /// Passes each line of the reply to `handle_line` as it arrives. The timeout applies only to
  /// inactivity.
  void upload_corpus(const Request& request, const LineHandler& handle_line) {
    perform_request(request, handle_line);
  }

 private:
  std::string perform_request(const Request& request, const LineHandler& handle_line);

  struct CurlHandles;
  std::string base_url_;
  long timeout_seconds_;
  std::unique_ptr<CurlHandles> handles_;
};

/// Converts an error reply to an Error. `body` is a problem document (RFC 9457), or anything else
/// if a proxy or another program replied.
Error parse_problem(long status, std::string_view body);

}  // namespace hamlet::cli
