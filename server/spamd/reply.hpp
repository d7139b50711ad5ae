#pragma once

#include <string>
#include <string_view>

#include "server/net/buffer.hpp"
#include "server/service/verdict_fields.hpp"
#include "server/spamd/request.hpp"
#include "storage/error.hpp"

/// Formats replies that spamc, Exim and Haraka can all parse. Thread-safe.
namespace hamlet::spamd {

inline constexpr std::string_view pong_reply = "SPAMD/1.5 0 PONG\r\n";

/// Returns the head of the reply to a classification command, and fills `body`. If `classification`
/// is nullopt, the message is reported as unscored.
std::string format_verdict_reply(const Request& request, std::string_view message,
                                 const service::MailVerdict& classification, net::Buffer& body);

/// Returns the reply to TELL. spamc reports one without DidSet or DidRemove as "already learned".
std::string format_tell_reply(const Request& request, bool changed);

/// Maps the code of `error` to a status line. The reply is that line only: spamc ignores the
/// status, and treats any reply to TELL that contains an empty line as success.
std::string format_error_reply(const Error& error);

}  // namespace hamlet::spamd
