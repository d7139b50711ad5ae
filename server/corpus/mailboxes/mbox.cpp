#include "server/corpus/mailboxes/mbox.hpp"

#include <array>

#include "classifier/limits.hpp"
#include "classifier/mail/header.hpp"
#include "classifier/text/charset.hpp"
#include "server/corpus/words.hpp"

namespace hamlet::corpus {
namespace {

constexpr std::string_view from_prefix = "From ";
constexpr std::size_t npos = std::string_view::npos;

/// Enough for a "From " line and the name of the field after it.
constexpr std::size_t lookahead_bytes = 1024;
/// Enough for the blank line before it.
constexpr std::size_t lookbehind_bytes = 3;

std::string_view take_word(std::string_view& line) {
  ascii::take_while(line, ascii::is_space);
  return ascii::take_before(line, ascii::is_space);
}

bool is_weekday(std::string_view word) {
  return is_one_of(word.substr(0, word.find(',')),
                   {"mon", "tue", "wed", "thu", "fri", "sat", "sun"});
}

bool is_time(std::string_view word) {
  return !ascii::take_while(word, ascii::is_digit).empty() && word.starts_with(':');
}

/// Whether `line` ends as in "Mon Jan  1 10:00:00 +0000 2024" (RFC 4155) or in a Date field.
bool ends_with_date(std::string_view line) {
  std::string_view word = take_word(line);
  while (!word.empty() && !is_weekday(word)) word = take_word(line);
  const std::array words{take_word(line), take_word(line), take_word(line), take_word(line)};
  if (!is_time(words[2]) && !is_time(words[3])) return false;
  line = line.substr(0, line.find(" remote from "));
  // Years and time zones have no lower-case letters, unlike the rest of a sentence.
  const auto is_lower_case = [](char c) { return c >= 'a' && c <= 'z'; };
  return std::ranges::none_of(words[3], is_lower_case) && std::ranges::none_of(line, is_lower_case);
}

/// Whether `text` begins with a line that starts a message. Not every writer quotes the lines of
/// a body that begin with "From ", and not every writer puts a date or a blank line.
bool is_separator(std::string_view text, bool after_blank_line) {
  if (!text.starts_with(from_prefix)) return false;
  text = text.substr(from_prefix.size(), lookahead_bytes);
  std::string_view line = ascii::take_until(text, '\n');
  if (ends_with_date(line)) return after_blank_line || is_mail(text);
  const std::string_view sender = take_word(line);
  const bool has_only_sender = take_word(line).empty() || sender == "-";
  return has_only_sender && after_blank_line && is_mail(text);
}

/// Returns the length of the blank line that ends `text`, or 0.
std::size_t get_trailing_blank_length(std::string_view text) {
  if (text.ends_with("\n\r\n")) return 2;
  return text.ends_with("\n\n") ? 1 : 0;
}

std::size_t get_preamble_length(std::string_view head) {
  std::string_view rest = strip_bom(head);
  ascii::take_while(rest, ascii::is_space);
  return head.size() - rest.size();
}

/// Returns the offset of the first "From " line at or after `start`, or npos. It searches for "F",
/// which is far rarer than a line end.
std::size_t find_from_line(std::string_view text, std::size_t start) {
  for (std::size_t offset = text.find(from_prefix, start); offset != npos;
       offset = text.find(from_prefix, offset + 1)) {
    if (text[offset - 1] == '\n') return offset;
  }
  return npos;
}

/// Extends the window to the end of the message that it begins with, and returns that length. The
/// start of a message that is too large is skipped on the way.
std::size_t find_message_end(Input& input) {
  for (std::size_t start = 1;;) {
    const std::size_t offset = find_from_line(input.get_window(), start);
    if (offset != npos) {
      const std::string_view text = input.peek(offset + lookahead_bytes);
      if (is_separator(text.substr(offset), get_trailing_blank_length(text.substr(0, offset)) > 0))
        return offset;
      start = offset + 1;
    } else {
      start = std::max(
          start, std::max(input.get_window().size(), from_prefix.size()) - from_prefix.size());
      if (!input.read_more()) return input.get_window().size();
    }
    if (start > max_message_bytes + lookahead_bytes) {
      input.skip(start - lookbehind_bytes);
      start = lookbehind_bytes;
    }
  }
}

/// Whether the first line of `text` ends in CR alone, as on classic Mac OS.
bool has_cr_line_ends(std::string_view text) {
  ascii::take_before(text, [](char c) { return c == '\r' || c == '\n'; });
  return !ascii::take_while(text, [](char c) { return c == '\r'; }).empty() &&
         !text.starts_with('\n');
}

Input open_with_line_feeds(Input& input) {
  return {input.get_name(), [&input](std::span<char> output) -> std::size_t {
            if (input.get_window().empty() && !input.read_more()) return 0;
            const std::string_view chunk = input.get_window().substr(0, output.size());
            std::ranges::replace_copy(chunk, output.begin(), '\r', '\n');
            input.skip(chunk.size());
            return chunk.size();
          }};
}

void split_messages(Input& input, const MboxVisitor& visit) {
  for (bool is_first = true; !input.peek(1).empty(); is_first = false) {
    const std::uint64_t start = input.get_position();
    const std::size_t length = find_message_end(input);
    std::string_view message = input.get_window().substr(0, length);
    message.remove_suffix(get_trailing_blank_length(message));
    ascii::take_until(message, '\n');
    const bool is_within_limit =
        input.get_position() == start && message.size() <= max_message_bytes;
    visit(is_within_limit ? std::optional(message) : std::nullopt,
          is_first && length == input.get_window().size());
    input.skip(length);
  }
}

}  // namespace

bool is_mbox_start(std::string_view head) {
  head.remove_prefix(get_preamble_length(head));
  std::string start(head.substr(0, from_prefix.size() + lookahead_bytes));
  if (has_cr_line_ends(start)) std::ranges::replace(start, '\r', '\n');
  return is_separator(start, true);
}

void split_mbox(Input& input, const MboxVisitor& visit) {
  input.skip(get_preamble_length(input.get_window()));
  if (has_cr_line_ends(input.peek(lookahead_bytes))) {
    Input lines = open_with_line_feeds(input);
    split_messages(lines, visit);
  } else {
    split_messages(input, visit);
  }
}

}  // namespace hamlet::corpus
