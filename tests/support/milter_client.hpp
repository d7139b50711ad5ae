#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "server/milter/packet.hpp"
#include "tests/support/running_server.hpp"

namespace hamlet::test {

using Lines = std::vector<std::string>;

/// A milter client that behaves like Postfix. It formats each reply as a line, such as "i 0
/// X-Spam-Flag: YES".
class MilterClient {
 public:
  explicit MilterClient(RunningServer& server) : socket(server.get_port("milter")) {
    socket.send(milter::encode_packet('O', milter::encode_number(6) + milter::encode_number(0x1FF) +
                                               milter::encode_number(0x1FFFFF)));
    require_reply(read_reply().starts_with('O'));
  }

  std::string send_command(char command, std::string_view text) {
    socket.send(milter::encode_packet(command, milter::encode_string(text)));
    return read_reply();
  }

  Lines deliver(std::string_view mail, const Lines& recipients = {"<ann@example.org>"}) {
    require_reply(send_command('M', "<bob@example.org>") == "c");
    for (const std::string& recipient : recipients) {
      require_reply(send_command('R', recipient) == "c");
    }
    while (!mail.starts_with('\n') && !mail.starts_with("\r\n")) {
      const std::string_view start = mail;
      do {
        ascii::take_until(mail, '\n');
      } while (mail.starts_with(' ') || mail.starts_with('\t'));
      std::string_view value = start.substr(0, start.size() - mail.size());
      const std::string name = milter::encode_string(ascii::take_until(value, ':'));
      socket.send(milter::encode_packet('L', name + milter::encode_string(ascii::trim(value))));
    }
    socket.send(milter::encode_packet('N'));
    constexpr std::size_t chunk_bytes = 65535;
    for (std::size_t offset = mail.find('\n') + 1; offset < mail.size(); offset += chunk_bytes) {
      socket.send(milter::encode_packet('B', mail.substr(offset, chunk_bytes)));
    }
    socket.send(milter::encode_packet('E'));
    Lines replies{read_reply()};
    while (replies.back()[0] == 'i' || replies.back()[0] == 'm') replies.push_back(read_reply());
    return replies;
  }

  Socket socket;

 private:
  static void require_reply(bool is_expected) {
    if (!is_expected) throw std::runtime_error("The milter gave an unexpected reply.");
  }

  std::string read_reply() {
    const std::string length = socket.read(4);
    std::string_view data = length;
    std::string packet = socket.read(milter::consume_number(data));
    if (packet[0] != 'i' && packet[0] != 'm') return packet;
    data = std::string_view(packet).substr(1);
    const std::uint32_t index = milter::consume_number(data);
    const std::string_view name = milter::consume_string(data);
    return format_text("{} {} {}: {}", packet[0], index, name, milter::consume_string(data));
  }
};

}  // namespace hamlet::test
