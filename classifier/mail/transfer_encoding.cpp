#include "classifier/mail/transfer_encoding.hpp"

#include <array>
#include <cstdint>

#include "classifier/text/ascii.hpp"

namespace hamlet {
namespace {

constexpr std::uint32_t not_base64 = 64;

constexpr auto base64_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(not_base64);
  std::uint8_t value = 0;
  for (const char c :
       std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")) {
    values[static_cast<unsigned char>(c)] = value++;
  }
  return values;
}();

std::uint32_t decode_sextet(char c) { return base64_values[static_cast<unsigned char>(c)]; }

/// The fast path: decodes groups of four characters until one is outside the alphabet.
void decode_whole_groups(std::string_view& encoded, char*& out) {
  for (; encoded.size() >= 4; encoded.remove_prefix(4)) {
    const std::uint32_t a = decode_sextet(encoded[0]);
    const std::uint32_t b = decode_sextet(encoded[1]);
    const std::uint32_t c = decode_sextet(encoded[2]);
    const std::uint32_t d = decode_sextet(encoded[3]);
    if ((a | b | c | d) >= not_base64) return;
    *out++ = static_cast<char>(a << 2U | b >> 4U);
    *out++ = static_cast<char>(b << 4U | c >> 2U);
    *out++ = static_cast<char>(c << 6U | d);
  }
}

}  // namespace

char* decode_base64(std::string_view encoded, char* next) {
  std::uint32_t bits = 0;
  unsigned bit_count = 0;
  for (;; encoded.remove_prefix(1)) {
    if (bit_count == 0) decode_whole_groups(encoded, next);
    if (encoded.empty()) break;
    if (const std::uint32_t value = decode_sextet(encoded.front()); value != not_base64) {
      bits = bits << 6U | value;
      bit_count += 6;
      if (bit_count >= 8) {
        bit_count -= 8;
        *next++ = static_cast<char>(bits >> bit_count);
      }
    } else if (encoded.front() == '=' || encoded.starts_with("\n\n")) {
      bit_count = 0;
    }
  }
  return next;
}

char* decode_quoted_printable(std::string_view encoded, char* next) {
  while (!encoded.empty()) {
    if (encoded.front() != '=') {
      const std::size_t length = std::min(encoded.find('='), encoded.size());
      std::memmove(next, encoded.data(), length);
      next += length;
      encoded.remove_prefix(length);
      if (encoded.empty()) break;
    }
    encoded.remove_prefix(1);
    if (encoded.empty() || encoded.front() == '\n' || encoded.starts_with("\r\n")) {
      ascii::take_until(encoded, '\n');
    } else if (const int byte = ascii::parse_hex_byte(encoded); byte >= 0) {
      *next++ = static_cast<char>(byte);
      encoded.remove_prefix(2);
    } else {
      *next++ = '=';
    }
  }
  return next;
}

void decode_base64(std::string_view encoded, std::string& out) {
  const std::size_t start = out.size();
  out.resize(start + encoded.size() * 3 / 4 + 1);
  out.resize(decode_base64(encoded, &out[start]) - out.data());
}

void decode_quoted_printable(std::string_view encoded, std::string& out) {
  const std::size_t start = out.size();
  out.resize(start + encoded.size());
  out.resize(decode_quoted_printable(encoded, &out[start]) - out.data());
}

}  // namespace hamlet
