#include "server/milter/session.hpp"
#include "storage/error.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace hamlet::fuzz {
namespace {

using milter::Session;

/// Returns the replies to `input`, delivered `chunk_bytes` at a time.
std::string run_session(std::string_view input, std::size_t chunk_bytes) {
  net::BufferQuotas quotas;
  Session session(quotas);
  milter::PacketReader reader;
  try {
    for (auto next = Session::NextAction::read;
         !input.empty() && next != Session::NextAction::close;) {
      std::string_view chunk = input.substr(0, chunk_bytes);
      const std::size_t chunk_size = chunk.size();
      const auto packet = reader.read_packet(chunk);
      require(chunk.size() < chunk_size, "the reader consumes input");
      input.remove_prefix(chunk_size - chunk.size());
      next = packet ? session.process_packet(*packet) : Session::NextAction::read;
      if (next != Session::NextAction::classify) continue;
      session.get_transaction().get_recipient_model();
      session.accept(service::make_verdict_fields(std::nullopt));
    }
  } catch (const Error& error) {
    require(error.get_code() == ErrorCode::protocol_error, "bad input is a protocol error");
  }
  return session.take_replies();
}

void check_reply(const milter::Packet& reply) {
  require(std::string_view("Oacim").contains(reply.command), "only the header is edited");
  if (reply.command != 'm') return;
  std::string_view data = reply.data;
  require(milter::consume_number(data) > 0, "fields are indexed from 1");
  require(service::is_verdict_name(milter::consume_string(data)), "only verdicts are removed");
  require(milter::consume_string(data).empty() && data.empty(), "no field is rewritten");
}

}  // namespace

void try_input(std::string_view input) {
  const std::string replies = run_session(input, input.size());
  require(replies == run_session(input, 3), "the replies are independent of chunk boundaries");
  milter::PacketReader reader;
  for (std::string_view rest = replies; !rest.empty();) {
    const auto reply = reader.read_packet(rest);
    require(reply.has_value(), "replies are complete packets");
    check_reply(*reply);
  }
}

}  // namespace hamlet::fuzz
