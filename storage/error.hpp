#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <exception>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace hamlet {

/// Each protocol maps a code to its own status, in one table. HTTP also shows the code's name.
enum class ErrorCode : std::uint8_t {
  // The request.
  invalid_argument,
  unknown_parameter,
  not_found,        ///< No such model, message, training or rule.
  model_not_ready,  ///< The model has too few samples.

  // The message or corpus.
  invalid_input,
  unsupported_format,
  too_large,
  label_conflict,  ///< The corpus has labels that contradict the one requested.
  missing_label,
  multiple_messages,  ///< A corpus, where one message is expected.
  truncated_input,    ///< Corrupt or truncated. The messages before that point were read.

  // The protocol.
  protocol_error,
  unknown_route,
  method_not_allowed,
  unauthorized,  ///< The request has no token.
  invalid_token,
  forbidden,
  request_timeout,
  headers_too_large,
  unsupported_content_encoding,
  unsupported_transfer_encoding,
  busy,                 ///< A queue or a quota is full: a retry may succeed.
  client_disconnected,  ///< Aborts a streamed reply. It is never sent.

  // The database.
  storage_unavailable,  ///< Locked, unreachable or read-only: a retry may succeed.
  disk_full,
  invalid_database,  ///< Missing, corrupt, foreign or newer. It was left untouched.
  empty_database,    ///< It exists, but has no tables.

  // The process.
  invalid_config,
  file_not_found,
  cannot_create,  ///< The target of a copy or a backup.
  io_error,
  spool_full,           ///< No disk space for a temporary file.
  service_unavailable,  ///< A port or a shared library.
  server_unavailable,   ///< The server of a remote command failed: a retry may succeed.
  out_of_memory,
  internal_error,  ///< Must be the last enumerator.
};

/// Indexed by ErrorCode. The names are part of the HTTP API.
inline constexpr auto error_code_names = std::to_array<std::string_view>({
    "invalid_argument",
    "unknown_parameter",
    "not_found",
    "model_not_ready",
    "invalid_input",
    "unsupported_format",
    "too_large",
    "label_conflict",
    "missing_label",
    "multiple_messages",
    "truncated_input",
    "protocol_error",
    "unknown_route",
    "method_not_allowed",
    "unauthorized",
    "invalid_token",
    "forbidden",
    "request_timeout",
    "headers_too_large",
    "unsupported_content_encoding",
    "unsupported_transfer_encoding",
    "busy",
    "client_disconnected",
    "storage_unavailable",
    "disk_full",
    "invalid_database",
    "empty_database",
    "invalid_config",
    "file_not_found",
    "cannot_create",
    "io_error",
    "spool_full",
    "service_unavailable",
    "server_unavailable",
    "out_of_memory",
    "internal_error",
});
static_assert(error_code_names.size() == std::to_underlying(ErrorCode::internal_error) + 1);

constexpr std::string_view get_name(ErrorCode code) {
  return error_code_names[std::to_underlying(code)];
}

/// The inverse of get_name().
constexpr std::optional<ErrorCode> parse_error_code(std::string_view name) {
  const auto* found = std::ranges::find(error_code_names, name);
  if (found == error_code_names.end()) return std::nullopt;
  return static_cast<ErrorCode>(found - error_code_names.begin());
}

/// Every failure that Hamlet reports. The message names the cause and the remedy, gives an option
/// in backquotes (`prior`), and never contains a password.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message, std::string details = {})
      : std::runtime_error(message), code_(code), details_(std::move(details)) {}

  ErrorCode get_code() const { return code_; }

  /// Empty, or a JSON object on one line, such as the report of a partial training.
  const std::string& get_details() const { return details_; }

  /// For another thread. Plain copies share their message in a way that ThreadSanitizer cannot see.
  Error clone() const { return {code_, what(), details_}; }

 private:
  ErrorCode code_;
  std::string details_;
};

/// Returns the message of `error`, ending in a full stop.
inline std::string format_sentence(const std::exception& error) {
  const std::string message = error.what();
  return message.ends_with('.') || message.ends_with('?') ? message : message + '.';
}

/// Converts `exception`, which must not be null. Any thread may keep the result.
inline Error to_error(const std::exception_ptr& exception) {
  try {
    std::rethrow_exception(exception);
  } catch (const Error& error) {
    return error.clone();
  } catch (const std::system_error& error) {
    const bool is_full =
        error.code() == std::errc::no_space_on_device || error.code() == std::errc::file_too_large;
    return {is_full ? ErrorCode::spool_full : ErrorCode::io_error, format_sentence(error)};
  } catch (const std::runtime_error& error) {
    return {ErrorCode::service_unavailable, error.what()};
  } catch (const std::bad_alloc&) {
    return {ErrorCode::out_of_memory, "Out of memory."};
  } catch (const std::exception& error) {
    return {ErrorCode::internal_error, std::string("Internal error: ") + error.what()};
  } catch (...) {
    return {ErrorCode::internal_error, "Internal error: unknown exception type."};
  }
}

}  // namespace hamlet
