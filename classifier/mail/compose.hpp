#pragma once

#include <string>
#include <string_view>

namespace hamlet {

/// The UTF-8 fields of input that is not mail: plain text, a JSON object or a table row.
struct MessageFields {
  std::string_view from{};
  std::string_view subject{};
  std::string_view text{};
  std::string_view html{};
  std::string_view client{};  ///< The sending host, as in a Received field.
};

/// Formats `fields` as a mail message, so that one parser handles every input format. No value can
/// inject a header field or a boundary. Thread-safe.
std::string compose_message(const MessageFields& fields);

}  // namespace hamlet
