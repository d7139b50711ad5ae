#include "server/spamd/request.hpp"

#include <array>
#include <utility>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "server/common/number.hpp"
#include "storage/error.hpp"

namespace hamlet::spamd {
namespace {

/// Earlier clients had no headers, or no Content-length.
constexpr unsigned min_minor_version = 2;

constexpr std::array<std::pair<std::string_view, Command>, 9> commands{{
    {"PING", Command::ping},
    {"SKIP", Command::skip},
    {"CHECK", Command::check},
    {"SYMBOLS", Command::symbols},
    {"REPORT", Command::report},
    {"REPORT_IFSPAM", Command::report_ifspam},
    {"PROCESS", Command::process},
    {"HEADERS", Command::headers},
    {"TELL", Command::tell},
}};

struct TellHeaders {
  std::string_view message_class;
  std::string_view set;
  std::string_view remove;
};

[[noreturn]] void throw_protocol_error(const std::string& message) {
  throw Error(ErrorCode::protocol_error, message);
}

std::optional<std::string_view> consume_line(std::string_view& text) {
  if (!text.contains('\n')) return std::nullopt;
  return ascii::trim(ascii::take_until(text, '\n'));
}

/// Strict, in order to reject HTTP: a web page can make a browser send a request to any port.
Request parse_request_line(std::string_view line) {
  const std::string_view name = ascii::take_until(line, ' ');
  const bool is_spamc = ascii::take_until(line, '.') == "SPAMC/1";
  const auto minor_version = parse_number<unsigned>(line);
  if (!is_spamc || !minor_version || *minor_version < min_minor_version) {
    throw_protocol_error(
        "This is Hamlet's spamd port. Start with a line such as CHECK SPAMC/1.5 (1.2 or later).");
  }
  for (const auto& [known_name, command] : commands) {
    if (name == known_name) return {.command = command, .minor_version = *minor_version};
  }
  throw_protocol_error(
      "Use PING, CHECK, SYMBOLS, REPORT, REPORT_IFSPAM, PROCESS, HEADERS or TELL.");
}

void parse_header(std::string_view line, Request& request, TellHeaders& tell) {
  if (!line.contains(':')) {
    throw_protocol_error("A header has no colon. An empty line must come before the message.");
  }
  const std::string name = ascii::to_lower(ascii::trim(ascii::take_until(line, ':')));
  const std::string_view value = ascii::trim(line);

  if (name == "content-length") {
    const auto length = parse_number<std::size_t>(value);
    if (!length || request.content_length) {
      throw_protocol_error("Give Content-length once, as a number of bytes.");
    }
    request.content_length = length;
  } else if (name == "compress") {
    if (!ascii::equals(value, "zlib")) throw_protocol_error("Compress can only be zlib.");
    request.compressed = true;
  } else if (name == "user") {
    request.user = value;
  } else if (name == "message-class") {
    tell.message_class = value;
  } else if (name == "set") {
    tell.set = value;
  } else if (name == "remove") {
    tell.remove = value;
  }
}

/// The other database, "remote", stands for services such as Razor, to which Hamlet never reports.
bool has_local_database(std::string_view databases) {
  while (!databases.empty()) {
    if (ascii::equals(ascii::trim(ascii::take_until(databases, ',')), "local")) return true;
  }
  return false;
}

void parse_tell_headers(const TellHeaders& tell, Request& request) {
  if (tell.set.empty() && tell.remove.empty()) {
    throw_protocol_error("TELL needs Set: local or Remove: local.");
  }
  // Without a length, a dropped connection would look like the end of the message.
  if (!request.content_length) throw_protocol_error("TELL needs Content-length.");

  request.forget = has_local_database(tell.remove);
  if (!has_local_database(tell.set)) return;
  if (request.forget) throw_protocol_error("Give Set: local or Remove: local, not both.");
  request.learn = parse_label(ascii::to_lower(tell.message_class));
  if (!request.learn) {
    throw_protocol_error("Set: local needs Message-class: spam or Message-class: ham.");
  }
}

std::optional<Request> parse_head(const std::string_view head) {
  std::string_view rest = head;
  auto line = consume_line(rest);
  if (!line) return std::nullopt;
  Request request = parse_request_line(*line);

  // Before version 1.5, no empty line follows these two.
  if (request.command != Command::ping && request.command != Command::skip) {
    TellHeaders tell;
    while ((line = consume_line(rest)) && !line->empty()) parse_header(*line, request, tell);
    if (!line) return std::nullopt;
    if (request.command == Command::tell) parse_tell_headers(tell, request);
  }
  request.head_bytes = head.size() - rest.size();
  return request;
}

}  // namespace

std::optional<Request> parse_request(std::string_view bytes) {
  auto request = parse_head(bytes.substr(0, max_head_bytes));
  if (!request && bytes.size() >= max_head_bytes) {
    throw_protocol_error(
        format_text("The request line and headers must fit in {} bytes.", max_head_bytes));
  }
  return request;
}

}  // namespace hamlet::spamd
