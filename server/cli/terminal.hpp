#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "server/corpus/reader.hpp"
#include "server/service/warnings.hpp"

/// All output of a command. For the main thread.
namespace hamlet::cli {

/// Format a Unix time in UTC: "2026-03-02" and "2026-03-02T09:10:00Z".
std::string format_date(std::int64_t time);
std::string format_time(std::int64_t time);

/// Writes `bytes` verbatim to the buffered standard output. Both throw ErrorCode::io_error.
void write_output(std::string_view bytes);
void flush_output();

/// Prints a line to standard output, adding a newline unless `text` ends in one. Control and
/// bidirectional formatting characters are escaped as in JSON (\u001b), and invalid UTF-8 becomes
/// U+FFFD.
void print_line(std::string_view text);

/// Prints a line to standard error, escaped as by print_line().
void print_diagnostic(std::string_view text);
void print_skipped(const corpus::Skipped& skipped);

/// Draws a bar on standard error, if that is a terminal. The next output erases it.
void show_progress(double fraction_done);
void hide_progress();

void print_warnings(std::string_view model, std::span<const service::Warning> warnings);

}  // namespace hamlet::cli
