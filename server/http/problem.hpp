#pragma once

#include <string>
#include <string_view>

#include "server/http/route.hpp"
#include "storage/error.hpp"

/// Error replies, as problem documents (RFC 9457). Thread-safe.
namespace hamlet::http {

/// Maps the code of `error` to a status and header fields, and merges its details into the
/// document. Logs server-side failures. The client sees an unmapped code as internal_error.
Reply make_problem_reply(const Error& error);

/// Returns client-supplied `text` in quotes, truncated for use in an error message.
std::string quote_text(std::string_view text);

}  // namespace hamlet::http
