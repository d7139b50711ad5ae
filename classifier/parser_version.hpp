#pragma once

#include <cstdint>

namespace hamlet {

/// Selects the parsing behaviour. A message id hashes the decoded subject and must never change, so
/// ids use the first release's handling of charset labels and MIME trees, including its bugs.
enum class ParserVersion : std::uint8_t { current, first_release };

}  // namespace hamlet
