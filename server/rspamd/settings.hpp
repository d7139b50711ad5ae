#pragma once

#include <string>
#include <vector>

namespace hamlet::rspamd {

struct Settings {
  std::string listen{};              ///< ADDRESS:PORT. Empty disables the protocol.
  std::vector<std::string> allow{};  ///< Networks besides loopback that classify with no password.
};

}  // namespace hamlet::rspamd
