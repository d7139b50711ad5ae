#include "server/cli/terminal.hpp"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <system_error>

#include <unicode/uchar.h>
#include <unistd.h>

#include "classifier/text/format.hpp"
#include "classifier/text/utf8.hpp"
#include "storage/error.hpp"

namespace hamlet::cli {
namespace {

constexpr int bar_width = 40;
constexpr int no_bar = -1;
int displayed_percent = no_bar;

bool is_printable_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

bool is_control(UChar32 character) {
  constexpr std::uint32_t controls = U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK;
  return (U_GET_GC_MASK(character) & controls) != 0 ||
         u_hasBinaryProperty(character, UCHAR_BIDI_CONTROL) != 0;
}

std::string escape_controls(std::string_view text) {
  if (is_printable_ascii(text)) return std::string(text);
  std::string escaped;
  while (!text.empty()) {
    const auto character = static_cast<UChar32>(utf8::take_code_point(text));
    if (is_control(character)) {
      escaped += format_text("\\u{:04x}", character);
    } else {
      utf8::append_code_point(character, escaped);
    }
  }
  return escaped;
}

[[noreturn]] void throw_output_error() {
  throw Error(ErrorCode::io_error, format_text("Cannot write to standard output: {}.",
                                               std::generic_category().message(errno)));
}

/// There is nowhere to report a failure of standard error.
void write_error(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

std::string format_date(std::int64_t time) {
  return format_time(time).substr(0, sizeof "2026-01-31" - 1);
}
std::string format_time(std::int64_t time) {
  return format_text("{:%FT%TZ}", std::chrono::sys_seconds(std::chrono::seconds(time)));
}

void write_output(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size()) throw_output_error();
}

void flush_output() {
  if (std::fflush(stdout) != 0) throw_output_error();
}

void print_line(std::string_view text) {
  static const bool is_terminal = isatty(STDOUT_FILENO) != 0;
  if (is_terminal) hide_progress();
  if (text.ends_with('\n')) text.remove_suffix(1);
  write_output(escape_controls(text));
  write_output("\n");
}

void print_diagnostic(std::string_view text) {
  hide_progress();
  write_error(format_text("hamlet: {}\n", escape_controls(text)));
}

void print_warnings(std::string_view model, std::span<const service::Warning> warnings) {
  for (const service::Warning& warning : warnings) {
    print_diagnostic(format_text("Warning about the model {}: {}", model, warning.detail));
  }
}

void print_skipped(const corpus::Skipped& skipped) {
  print_diagnostic(format_text("Skipped {}: {}", to_string(skipped.location), skipped.cause));
}

void show_progress(double fraction_done) {
  static const bool is_terminal = isatty(STDERR_FILENO) != 0;
  const int percent = std::clamp(static_cast<int>(fraction_done * 100), 0, 100);
  if (!is_terminal || percent == displayed_percent) return;
  displayed_percent = percent;
  write_error(format_text("\r[{:{}}] {:3}%", std::string(percent * bar_width / 100, '#'), bar_width,
                          percent));
}

void hide_progress() {
  if (displayed_percent != no_bar) write_error("\r\033[K");
  displayed_percent = no_bar;
}

}  // namespace hamlet::cli
