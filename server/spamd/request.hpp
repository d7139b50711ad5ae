#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "classifier/label.hpp"

/// Parses requests as specified by spamd/PROTOCOL in SpamAssassin's source. Error messages are one
/// line, and never quote client input. Thread-safe.
namespace hamlet::spamd {

/// The maximum that spamc sends before the message.
inline constexpr std::size_t max_head_bytes = 8192;

enum class Command : std::uint8_t {
  ping,
  skip,
  check,
  symbols,
  report,
  report_ifspam,
  process,
  headers,
  tell,
};

struct Request {
  Command command = Command::ping;
  unsigned minor_version = 0;                   ///< The 5 of SPAMC/1.5.
  std::size_t head_bytes = 0;                   ///< The offset of the body.
  std::optional<std::size_t> content_length{};  ///< If nullopt, the body ends at end of input.
  bool compressed = false;
  std::optional<std::string> user{};  ///< Unvalidated bytes.

  /// The change that TELL requests for the local database. At most one is set.
  std::optional<Label> learn{};
  bool forget = false;

  bool returns_message() const {
    return command == Command::process || command == Command::headers;
  }
};

/// Parses the request line and headers at the start of `bytes`. Returns nullopt if more input is
/// needed. Throws protocol_error, for a different protocol as soon as the first line is complete.
std::optional<Request> parse_request(std::string_view bytes);

}  // namespace hamlet::spamd
