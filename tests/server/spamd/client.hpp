#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tests/support/running_server.hpp"

namespace hamlet::test {

/// A trained server with the spamd protocol enabled.
class SpamdServer : public RunningServer {
 public:
  explicit SpamdServer(std::vector<std::string> options = {});

  /// Sends `request`, shuts down sending as real clients do, and returns the complete reply.
  std::string send_raw(std::string_view request);

  /// Sends a request as spamc does. `headers` consists of complete lines.
  std::string send_command(std::string_view command, std::string_view body,
                           std::string_view headers = "");

  /// Returns the number of samples in `model`, of both labels.
  int get_sample_count(const std::string& model = "shared");
};

inline constexpr std::string_view tell_spam_headers = "Message-class: spam\r\nSet: local\r\n";
inline constexpr std::string_view zlib_header = "Compress: zlib\r\n";

std::string compress_zlib(std::string_view bytes);

/// Returns `reply` without its head.
std::string get_body(const std::string& reply);

}  // namespace hamlet::test
