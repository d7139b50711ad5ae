#include "server/milter/session.hpp"

#include <string>

#include <doctest/doctest.h>

#include "classifier/limits.hpp"
#include "tests/support/errors.hpp"

namespace hamlet::milter {
namespace {

using namespace std::string_literals;

std::string encode_options(std::uint32_t version, std::uint32_t actions, std::uint32_t flags) {
  return encode_number(version) + encode_number(actions) + encode_number(flags);
}

/// A session with an MTA of milter version 2, which expects a reply to every packet.
struct Version2Session {
  Version2Session() {
    CHECK(send_packet('O', encode_options(2, 0x3F, 0x7F)) ==
          encode_packet('O', encode_options(2, 17, 0)));
  }

  std::string send_packet(char command, std::string data = {}) {
    session.process_packet({command, std::move(data)});
    return session.take_replies();
  }

  net::BufferQuotas quotas;
  Session session{quotas};
};

TEST_CASE("PacketReader: reassembles packets from single bytes") {
  const std::string bytes = "\0\0\0\3Bab\0\0\0\1E"s;
  PacketReader reader;
  std::string seen;
  for (const char& byte : bytes) {
    std::string_view input(&byte, 1);
    if (const auto packet = reader.read_packet(input)) seen += packet->command + packet->data + '.';
  }
  CHECK(seen == "Bab.E.");
  CHECK(!reader.is_within_packet());
}

TEST_CASE_FIXTURE(Version2Session,
                  "milter Session: prepends Return-Path and Received to the message") {
  CHECK(send_packet('D', "Cj\0mx.example.org\0"s).empty());
  for (const Packet& packet : {Packet{'C', "[192.0.2.7]\0004\0\031192.0.2.7\0"s},
                               {'H', "a\r\n\r\nb\0"s},
                               {'M', "<bob@example.org>\0SIZE=1\0"s},
                               {'T'},
                               {'L', "Subject\0one\n\ttwo\0"s},
                               {'N'},
                               {'B', "Hel"}}) {
    CHECK(send_packet(packet.command, packet.data) == "\0\0\0\1c"s);
  }
  CHECK(session.process_packet({'E', "lo"}) == Session::NextAction::classify);
  CHECK(session.get_transaction().get_mail().value() ==
        "Return-Path: <bob@example.org>\r\n"
        "Received: from a????b (unknown [192.0.2.7]) by mx.example.org\r\n"
        "Subject: one\n\ttwo\r\n\r\nHello");
}

TEST_CASE_FIXTURE(Version2Session,
                  "milter Session: skips only the message of an authenticated sender") {
  send_packet('D', "M{auth_authen}\0ann\0"s);
  CHECK(send_packet('M', "<>\0"s) == encode_packet('a'));
  CHECK(send_packet('M', "<>\0"s) == encode_packet('c'));
  send_packet('D', "M{auth_authen}\0\0"s);
  CHECK(send_packet('M', "<>\0"s) == encode_packet('c'));
}

TEST_CASE_FIXTURE(Version2Session, "milter Session: abort resets the transaction") {
  send_packet('L', "X-Spam-Flag\0NO\0"s);
  CHECK(send_packet('A').empty());
  CHECK(session.get_transaction().size() == 0);
  CHECK(session.get_transaction().encode_edits({}).empty());
}

TEST_CASE_FIXTURE(Version2Session, "milter Session: discards an oversized message") {
  const Packet chunk{'B', std::string(max_packet_bytes - 1, 'a')};
  for (std::size_t size = 0; size <= max_message_bytes; size += chunk.data.size()) {
    session.process_packet(chunk);
  }
  CHECK(!session.get_transaction().get_mail());
  CHECK(quotas.memory.get_used() == 0);
}

TEST_CASE_FIXTURE(Version2Session, "milter Session: throws protocol_error for an invalid packet") {
  for (const Packet& packet :
       {Packet{'?'}, {'L', "Subject\0cut"s}, {'O', encode_options(6, 1, 0)}, {'O'}}) {
    CHECK(test::throws_error([&] { session.process_packet(packet); }, ErrorCode::protocol_error));
  }
  CHECK(test::throws_error([&] { Session(quotas).process_packet({'E'}); },
                           ErrorCode::protocol_error));
}

}  // namespace
}  // namespace hamlet::milter
