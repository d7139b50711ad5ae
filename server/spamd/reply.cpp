#include "server/spamd/reply.hpp"

#include <algorithm>
#include <array>

#include "classifier/text/format.hpp"
#include "server/service/filter.hpp"

namespace hamlet::spamd {
namespace {

using service::MailVerdict;

constexpr std::string_view ok_line = "SPAMD/1.1 0 EX_OK\r\n";

/// Haraka's regular expression requires exactly one decimal place.
std::string format_spam_header(const MailVerdict& result) {
  return format_text("Spam: {} ; {:.1f} / {:.1f}\r\n", is_spam(result) ? "True" : "False",
                     service::compute_spam_score(result), service::required_score);
}

/// Returns `message` up to the offset at which `spamc --headers` splices in the original body. Any
/// other offset would lose or duplicate text.
std::string_view get_header_section(std::string_view message) {
  for (const std::string_view end : {"\n\n", "\r\n\r\n"}) {
    const std::size_t offset = message.find(end);
    if (offset != std::string_view::npos) message = message.substr(0, offset + end.size());
  }
  return message;
}

void write_message(Command command, std::string_view message, const MailVerdict& result,
                   net::Buffer& body) {
  std::vector<service::VerdictField> fields = service::make_verdict_fields(result);
  if (command == Command::headers) {
    message = get_header_section(message);
    // rspamd's scanner sends HEADERS, and parses the score only if the status has these keys.
    fields.back().value +=
        format_text(" tests={} autolearn=no", service::get_verdict_symbol(result));
  }
  body.reserve(message.size() + service::max_verdict_bytes);
  service::replace_verdict(message, fields, [&](std::string_view chunk) { body.append(chunk); });
}

struct ErrorStatus {
  ErrorCode code;
  std::string_view status;     ///< The number and name from sysexits.h.
  std::string_view message{};  ///< If set, replaces a message that only the log may show.
};

constexpr std::string_view data_error = "65 EX_DATAERR";
constexpr std::string_view temporary_failure = "75 EX_TEMPFAIL";
constexpr std::string_view database_failed = "The database failed. See Hamlet's log.";
constexpr std::string_view spool_failed = "I/O on a temporary file failed. See Hamlet's log.";

constexpr ErrorStatus default_error_status{ErrorCode::internal_error, "70 EX_SOFTWARE",
                                           "Internal error. See Hamlet's log."};
constexpr auto error_statuses = std::to_array<ErrorStatus>({
    {ErrorCode::invalid_argument, data_error},
    {ErrorCode::not_found, data_error},
    {ErrorCode::model_not_ready, data_error},
    {ErrorCode::invalid_input, data_error},
    {ErrorCode::too_large, data_error},
    {ErrorCode::busy, temporary_failure},
    {ErrorCode::request_timeout, temporary_failure},
    {ErrorCode::storage_unavailable, temporary_failure, database_failed},
    {ErrorCode::disk_full, temporary_failure, database_failed},
    {ErrorCode::invalid_database, temporary_failure, database_failed},
    {ErrorCode::empty_database, temporary_failure, database_failed},
    {ErrorCode::io_error, temporary_failure, spool_failed},
    {ErrorCode::spool_full, temporary_failure, spool_failed},
    {ErrorCode::protocol_error, "76 EX_PROTOCOL"},
    {ErrorCode::forbidden, "77 EX_NOPERM"},
});

}  // namespace

std::string format_verdict_reply(const Request& request, std::string_view message,
                                 const MailVerdict& classification, net::Buffer& body) {
  const Command command = request.command;
  const bool returns_message = request.returns_message();
  // Before version 1.3 a client reads one header only. Exim is such a client.
  const bool is_legacy = request.minor_version < 3;

  if (returns_message) {
    write_message(command, message, classification, body);
  } else if (command == Command::symbols) {
    body.append(service::get_verdict_symbol(classification));
    if (is_legacy) body.append("\r\n");
  } else if (command == Command::report ||
             (command == Command::report_ifspam && is_spam(classification))) {
    // So that Exim can add $spam_report as X-Spam-Status.
    body.append(service::format_spam_status(classification) + "\n");
  }

  std::string head(ok_line);
  if (returns_message || (!is_legacy && command != Command::check)) {
    head += format_text("Content-length: {}\r\n", body.size());
  }
  if (!returns_message || !is_legacy) head += format_spam_header(classification);
  return head + "\r\n";
}

std::string format_tell_reply(const Request& request, bool changed) {
  const std::string_view change = request.forget ? "DidRemove: local\r\n" : "DidSet: local\r\n";
  return format_text("{}{}\r\n", ok_line, changed ? change : "");
}

std::string format_error_reply(const Error& error) {
  const auto* found = std::ranges::find(error_statuses, error.get_code(), &ErrorStatus::code);
  const ErrorStatus& entry = found == error_statuses.end() ? default_error_status : *found;
  return format_text("SPAMD/1.1 {} {}\r\n", entry.status,
                     entry.message.empty() ? error.what() : entry.message);
}

}  // namespace hamlet::spamd
