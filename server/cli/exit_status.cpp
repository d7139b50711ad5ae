#include "server/cli/exit_status.hpp"

#include <string>
#include <string_view>

#include <sysexits.h>

#include "classifier/text/format.hpp"
#include "server/cli/options.hpp"
#include "server/cli/terminal.hpp"

namespace hamlet::cli {
namespace {

/// docs/cli.md lists these statuses.
int get_exit_status(ErrorCode code) {
  using enum ErrorCode;
  switch (code) {
    case invalid_argument:
      return EX_USAGE;
    case not_found:
    case model_not_ready:
    case invalid_input:
    case unsupported_format:
    case too_large:
    case label_conflict:
    case missing_label:
    case multiple_messages:
    case truncated_input:
      return EX_DATAERR;
    case file_not_found:
    case invalid_database:
    case empty_database:
      return EX_NOINPUT;
    case service_unavailable:
      return EX_UNAVAILABLE;
    case client_disconnected:
    case internal_error:
      return EX_SOFTWARE;
    case out_of_memory:
      return EX_OSERR;
    case cannot_create:
      return EX_CANTCREAT;
    case io_error:
    case spool_full:
      return EX_IOERR;
    case busy:
    case request_timeout:
    case server_unavailable:
    case storage_unavailable:
    case disk_full:
      return EX_TEMPFAIL;
    case protocol_error:
    case unknown_route:
    case unknown_parameter:
    case method_not_allowed:
    case headers_too_large:
    case unsupported_content_encoding:
    case unsupported_transfer_encoding:
      return EX_PROTOCOL;
    case unauthorized:
    case invalid_token:
    case forbidden:
      return EX_NOPERM;
    case invalid_config:
      return EX_CONFIG;
  }
  return EX_SOFTWARE;
}

/// Returns the remedy that is specific to the command line, if there is one.
std::string_view get_hint(ErrorCode code) {
  switch (code) {
    case ErrorCode::label_conflict:
      return " Use --labelled to train on each message with its own label.";
    case ErrorCode::missing_label:
      return " Use hamlet train --ham or --spam to give every message the same label.";
    default:
      return "";
  }
}

/// Replaces each backquoted parameter that is also an option: `dry_run` becomes --dry-run.
std::string replace_parameter_names(std::string_view message) {
  std::string result;
  for (std::size_t open = 0; (open = message.find('`')) != std::string_view::npos;) {
    const std::size_t close = message.find('`', open + 1);
    if (close == std::string_view::npos) break;
    const Option* option = find_option(message.substr(open + 1, close - open - 1));
    result += option ? format_text("{}--{}", message.substr(0, open), option->name)
                     : message.substr(0, close + 1);
    message.remove_prefix(close + 1);
  }
  return result.append(message);
}

}  // namespace

int report_error(const Error& error) {
  print_diagnostic(
      replace_parameter_names(format_sentence(error)).append(get_hint(error.get_code())));
  return get_exit_status(error.get_code());
}

}  // namespace hamlet::cli
