#include "classifier/text/percent_encoding.hpp"

#include "classifier/text/ascii.hpp"

namespace hamlet {

std::string percent_decode(std::string_view text) {
  std::string decoded(text);
  std::size_t size = text.find('%');
  if (size == std::string_view::npos) return decoded;
  for (text.remove_prefix(size); !text.empty(); ++size) {
    const int byte = text.front() == '%' ? ascii::parse_hex_byte(text.substr(1)) : -1;
    decoded[size] = byte < 0 ? text.front() : static_cast<char>(byte);
    text.remove_prefix(byte < 0 ? 1 : 3);
  }
  decoded.resize(size);
  return decoded;
}

}  // namespace hamlet
