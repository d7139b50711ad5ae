#include "server/milter/session.hpp"

#include <algorithm>
#include <utility>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "storage/error.hpp"

namespace hamlet::milter {
namespace {

enum class Command : char {
  abort = 'A',
  body = 'B',
  connect = 'C',
  macros = 'D',
  end_of_message = 'E',
  helo = 'H',
  next_client = 'K',
  field = 'L',
  sender = 'M',
  end_of_header = 'N',
  negotiate = 'O',
  quit = 'Q',
  recipient = 'R',
  data = 'T',
  unknown_smtp = 'U',
};

constexpr char accept_reply = 'a';
constexpr char continue_reply = 'c';
constexpr char smtp_reply = 'y';

constexpr std::uint32_t min_version = 2;
constexpr std::uint32_t max_version = 6;

/// SMFIF_ADDHDRS and SMFIF_CHGHDRS: the only actions that Hamlet requests.
constexpr std::uint32_t header_edit_actions = 0x01 | 0x10;

/// SMFIP_NR_HDR, SMFIP_NR_EOH and SMFIP_NR_BODY, which save one round trip per packet.
constexpr std::uint32_t no_reply_field = 1U << 7U;
constexpr std::uint32_t no_reply_end_of_header = 1U << 18U;
constexpr std::uint32_t no_reply_body = 1U << 19U;

/// Sanitizes `text`, which the SMTP client controls, so that it cannot terminate a header field.
std::string sanitize_word(std::string_view text) {
  constexpr std::size_t max_path_bytes = 256;  // RFC 5321, 4.5.3.1.3.
  std::string word(text.substr(0, max_path_bytes));
  std::ranges::replace_if(word, [](char c) { return ascii::is_space(c) || c == ';'; }, '?');
  return word;
}

}  // namespace

Session::Session(net::BufferQuotas& quotas) : quotas_(quotas) { start_transaction(); }

Session::NextAction Session::process_packet(const Packet& packet) {
  const auto command = static_cast<Command>(packet.command);
  std::string_view data = packet.data;
  if (!flags_ && command != Command::negotiate) {
    throw Error(ErrorCode::protocol_error, "The MTA sent a command before option negotiation.");
  }
  switch (command) {
    case Command::negotiate:
      negotiate(data);
      break;
    case Command::macros:
      read_macros(data);
      break;
    case Command::connect:
      read_client(data);
      queue_continue();
      break;
    case Command::helo:
      helo_name_ = sanitize_word(consume_string(data));
      queue_continue();
      break;
    case Command::sender:
      read_sender(data);
      break;
    case Command::recipient:
      transaction_->add_recipient(consume_string(data));
      queue_continue();
      break;
    case Command::data:
    case Command::unknown_smtp:
      queue_continue();
      break;
    case Command::field: {
      const std::string_view name = consume_string(data);
      transaction_->add_field(name, consume_string(data));
      is_within_message_ = true;
      queue_continue(no_reply_field);
      break;
    }
    case Command::end_of_header:
      transaction_->append("\r\n");
      queue_continue(no_reply_end_of_header);
      break;
    case Command::body:
      transaction_->append(data);
      queue_continue(no_reply_body);
      break;
    case Command::end_of_message:
      transaction_->append(data);
      return NextAction::classify;
    case Command::abort:
    case Command::next_client:
      start_transaction();
      break;
    case Command::quit:
      return NextAction::close;
    default:
      throw Error(ErrorCode::protocol_error, "The MTA sent an unknown milter command.");
  }
  return NextAction::read;
}

void Session::accept(const std::vector<service::VerdictField>& fields) {
  replies_ += transaction_->encode_edits(fields) + encode_packet(accept_reply);
  start_transaction();
}

void Session::reject() {
  replies_ +=
      encode_packet(smtp_reply, encode_string("550 5.7.1 This message was refused as spam"));
  start_transaction();
}

std::string Session::take_replies() { return std::exchange(replies_, {}); }

void Session::negotiate(std::string_view data) {
  const std::uint32_t version = consume_number(data);
  const std::uint32_t actions = consume_number(data);
  if (version < min_version || (actions & header_edit_actions) != header_edit_actions) {
    throw Error(ErrorCode::protocol_error,
                "The MTA must support milter version 2 or later, and allow header edits.");
  }
  flags_ = consume_number(data) & (no_reply_field | no_reply_end_of_header | no_reply_body);
  replies_ += encode_packet(static_cast<char>(Command::negotiate),
                            encode_number(std::min(version, max_version)) +
                                encode_number(header_edit_actions) + encode_number(*flags_));
}

/// Macros precede the command that their first byte names.
void Session::read_macros(std::string_view data) {
  const bool is_for_sender = data.starts_with(static_cast<char>(Command::sender));
  data.remove_prefix(std::min<std::size_t>(data.size(), 1));
  while (!data.empty()) {
    const std::string_view name = consume_string(data);
    const std::string_view value = consume_string(data);
    if (name == "j") server_name_ = sanitize_word(value);
    if (is_for_sender && name == "{auth_authen}") is_authenticated_ = !value.empty();
  }
}

void Session::read_client(std::string_view data) {
  constexpr std::size_t family_and_port_bytes = 3;
  std::string_view name = consume_string(data);
  if (name.starts_with('[')) name = "unknown";  // As Postfix writes it.
  const bool has_address = data.size() > family_and_port_bytes;
  if (has_address) data.remove_prefix(family_and_port_bytes);
  client_ = format_text("{} [{}]", sanitize_word(name),
                        has_address ? sanitize_word(consume_string(data)) : "");
  helo_name_.clear();
}

void Session::read_sender(std::string_view data) {
  const bool is_authenticated = is_authenticated_;
  start_transaction();
  replies_ += encode_packet(is_authenticated ? accept_reply : continue_reply);
  // The MTA does not pass Return-Path and its own Received field to a milter. Stored mail, on which
  // the model is trained, has both.
  transaction_->add_field("Return-Path", sanitize_word(consume_string(data)));
  if (client_.empty()) return;
  transaction_->add_field("Received",
                          format_text("from {} ({}) by {}", helo_name_, client_, server_name_));
}

void Session::start_transaction() {
  transaction_.emplace(quotas_);
  is_authenticated_ = is_within_message_ = false;
}

void Session::queue_continue(std::uint32_t no_reply_flag) {
  if ((*flags_ & no_reply_flag) == 0) replies_ += encode_packet(continue_reply);
}

}  // namespace hamlet::milter
