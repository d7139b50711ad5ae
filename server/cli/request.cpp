#include "server/cli/request.hpp"

#include <utility>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"

namespace hamlet::cli {

std::string Request::format_target() const {
  std::string target = path;
  for (char separator = '?'; const auto& [name, value] : parameters) {
    append_text(target, "{}{}={}", std::exchange(separator, '&'), name, percent_encode(value));
  }
  return target;
}

std::string percent_encode(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    if (ascii::is_letter(c) || ascii::is_digit(c) || std::string_view("-._~").contains(c)) {
      encoded += c;
    } else {
      append_text(encoded, "%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return encoded;
}

}  // namespace hamlet::cli
