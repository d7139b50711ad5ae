#include "server/milter/packet.hpp"

#include <algorithm>

#include "classifier/text/ascii.hpp"
#include "storage/error.hpp"

namespace hamlet::milter {
namespace {

constexpr std::size_t number_bytes = 4;

}  // namespace

std::optional<Packet> PacketReader::read_packet(std::string_view& input) {
  if (!fill_to(number_bytes, input)) return std::nullopt;
  std::string_view start = buffer_;
  const std::size_t length = consume_number(start);
  if (length == 0 || length > max_packet_bytes) {
    throw Error(ErrorCode::protocol_error,
                "Invalid packet length. This port expects the milter protocol.");
  }
  if (!fill_to(number_bytes + length, input)) return std::nullopt;
  Packet packet{buffer_[number_bytes], buffer_.substr(number_bytes + 1)};
  buffer_.clear();
  return packet;
}

bool PacketReader::fill_to(std::size_t size, std::string_view& input) {
  const std::string_view chunk = input.substr(0, size - std::min(size, buffer_.size()));
  buffer_ += chunk;
  input.remove_prefix(chunk.size());
  return buffer_.size() >= size;
}

std::uint32_t consume_number(std::string_view& data) {
  if (data.size() < number_bytes) {
    throw Error(ErrorCode::protocol_error, "A packet ends within a number.");
  }
  std::uint32_t number = 0;
  for (const char byte : data.substr(0, number_bytes)) {
    number = number << 8U | static_cast<unsigned char>(byte);
  }
  data.remove_prefix(number_bytes);
  return number;
}

std::string_view consume_string(std::string_view& data) {
  if (!data.contains('\0')) {
    throw Error(ErrorCode::protocol_error, "A packet ends within a string.");
  }
  return ascii::take_until(data, '\0');
}

std::string encode_number(std::uint32_t number) {
  std::string bytes;
  for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(number >> shift);
  return bytes;
}

std::string encode_string(std::string_view text) { return std::string(text) + '\0'; }

std::string encode_packet(char command, std::string_view data) {
  return (encode_number(static_cast<std::uint32_t>(data.size() + 1)) + command).append(data);
}

}  // namespace hamlet::milter
