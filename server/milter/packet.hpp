#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// The milter protocol's framing: a 4-byte length, a command byte and data. Its only specification
/// is the source of Sendmail (libmilter/mfdef.h) and Postfix (milter8.c). Error messages never
/// quote client input.
namespace hamlet::milter {

/// Sendmail's maximum. Postfix sends bodies in 64 KiB chunks, and truncates a field at 100 KiB.
inline constexpr std::size_t max_packet_bytes = 1024 * 1024;

struct Packet {
  char command = 0;
  std::string data{};
};

/// Reassembles packets from arbitrarily split input. Not thread-safe.
class PacketReader {
 public:
  /// Consumes `input` up to the end of one packet. Returns nullopt if the packet is incomplete.
  /// Throws protocol_error for an invalid length.
  std::optional<Packet> read_packet(std::string_view& input);

  bool is_within_packet() const { return !buffer_.empty(); }

 private:
  bool fill_to(std::size_t size, std::string_view& input);

  std::string buffer_;
};

/// Each consumes one value from the start of `data`, and throws protocol_error if it is truncated.
std::uint32_t consume_number(std::string_view& data);
std::string_view consume_string(std::string_view& data);

/// Encoders for the wire format. A packet's data is a sequence of numbers and strings.
std::string encode_number(std::uint32_t number);
std::string encode_string(std::string_view text);
std::string encode_packet(char command, std::string_view data = {});

}  // namespace hamlet::milter
