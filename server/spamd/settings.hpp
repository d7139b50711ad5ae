#pragma once

#include <string>
#include <vector>

namespace hamlet::spamd {

/// The protocol has no authentication, so every feature is disabled by default.
struct Settings {
  std::string listen{};              ///< ADDRESS:PORT. Empty disables the protocol.
  std::vector<std::string> allow{};  ///< Allowlist besides loopback: "192.0.2.0/24", "::2".
  bool tell = false;                 ///< Whether clients may train with TELL.
  bool user_models = false;          ///< Whether the User header selects a personal model.
};

}  // namespace hamlet::spamd
