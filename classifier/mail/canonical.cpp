#include "classifier/mail/canonical.hpp"

#include <cstdint>

#include "classifier/huge_pages.hpp"
#include "classifier/text/ascii.hpp"

namespace hamlet {
namespace {

std::string_view canonicalize_line(std::string_view raw_line, TrailingSpace trailing_space) {
  std::string_view line = ascii::trim_end(raw_line);
  // A blank line or a quoted-printable soft line break keeps no trailing space.
  if (trailing_space == TrailingSpace::kept && !line.empty() && !line.ends_with('=')) {
    line = raw_line.substr(0, raw_line.find_first_not_of(' ', line.size()));
  }
  if (!line.starts_with('>')) return line;
  std::string_view unquoted = line;
  ascii::take_while(unquoted, [](char c) { return c == '>'; });
  return unquoted.starts_with("From ") || unquoted == "From" ? unquoted : line;
}

/// Consumes leading lines that are certainly canonical, as most are. Tests fixed-size blocks
/// without branching, so that the compiler vectorizes it.
void skip_canonical_lines(std::string_view& text) {
  constexpr std::size_t block_bytes = 64;
  const auto may_need_change = [](char c, char next) {
    const int ends_in_space =
        int{next == '\n'} & int{c != '\n'} & int{static_cast<unsigned char>(c) <= ' '};
    const int is_quoted = int{c == '\n'} & int{next == '>'};
    return static_cast<std::uint8_t>(ends_in_space | is_quoted);
  };
  if (text.starts_with('>')) return;
  std::size_t checked_bytes = 0;
  for (; checked_bytes + block_bytes < text.size(); checked_bytes += block_bytes) {
    std::uint8_t change_mask = 0;
    for (std::size_t i = 0; i < block_bytes; ++i) {
      change_mask |= may_need_change(text[checked_bytes + i], text[checked_bytes + i + 1]);
    }
    if (change_mask != 0) break;
  }
  text.remove_prefix(text.rfind('\n', checked_bytes) + 1);
}

}  // namespace

std::string_view canonicalize_message(std::string_view message, std::string& buffer,
                                      TrailingSpace trailing_space) {
  message = ascii::trim_end(message);
  const char line_end = message.contains('\n') ? '\n' : '\r';
  buffer.clear();
  const char* copy_start = message.data();  // Unchanged lines are copied in bulk.
  for (std::string_view rest = message; !rest.empty();) {
    const std::string_view line = ascii::take_until(rest, line_end);
    const std::string_view canonical_line = canonicalize_line(line, trailing_space);
    if (canonical_line.size() == line.size() && line_end == '\n') {
      skip_canonical_lines(rest);
      continue;
    }
    if (buffer.empty()) reserve_with_huge_pages(buffer, message.size() + 1);
    buffer.append(copy_start, line.data() - copy_start).append(canonical_line).push_back('\n');
    copy_start = rest.data();
  }
  if (!buffer.empty()) message = buffer.append(message.substr(copy_start - message.data()));
  while (message.ends_with('\n')) message.remove_suffix(1);
  return message;
}

}  // namespace hamlet
