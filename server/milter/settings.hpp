#pragma once

#include <optional>
#include <string>
#include <vector>

namespace hamlet::milter {

struct Settings {
  std::string listen{};              ///< ADDRESS:PORT or unix:PATH. Empty disables the protocol.
  std::vector<std::string> allow{};  ///< Allowlist besides loopback: "192.0.2.0/24", "::2".
  bool user_models = false;          ///< Whether a single recipient selects a personal model.
  std::optional<double> reject{};    ///< The minimum score to reject. nullopt never rejects.
};

}  // namespace hamlet::milter
