#include "server/service/filter.hpp"

#include <algorithm>
#include <optional>

#include "classifier/mail/header.hpp"
#include "classifier/text/ascii.hpp"
#include "classifier/text/charset.hpp"
#include "classifier/text/format.hpp"

namespace hamlet::service {
namespace {

std::string_view take_bytes(std::string_view& text, std::size_t bytes) {
  const std::string_view taken = text.substr(0, bytes);
  text.remove_prefix(taken.size());
  return taken;
}

/// Includes the line end.
std::string_view get_first_line(std::string_view text, char line_break = '\n') {
  return text.substr(0, std::min(text.find(line_break), text.size() - 1) + 1);
}

/// Up to the first empty line, for a parser that ends a line at a CR alone.
std::string_view cut_at_empty_cr_line(std::string_view text) {
  for (std::size_t at = text.find("\r\r"); at != std::string_view::npos;) {
    const std::size_t next = text.find_first_not_of('\r', at);
    if (next == std::string_view::npos || text[next] != '\n') return text.substr(0, at + 1);
    at = text.find("\r\r", next);
  }
  return text;
}

/// Returns the first line's: LF after any number of CRs, which each careless conversion adds to.
/// Old Mac programs end lines with CR alone, and read by LF all of their header is on the first
/// line.
std::string_view detect_line_end(std::string_view message) {
  const std::string_view line = get_first_line(message);
  const std::string_view text =
      line.ends_with('\n') ? line.substr(0, line.find_last_not_of("\r\n") + 1) : line;
  const std::string_view mac_marker = line.size() == message.size() ? "\r" : "\r\r";
  if (text.contains(mac_marker)) return "\r";
  return line.ends_with('\n') ? line.substr(text.size()) : "\n";
}

/// One line with those that continue it.
std::string_view get_first_field(std::string_view text, std::string_view line_end) {
  std::size_t end = 0;
  do {
    end += get_first_line(text.substr(end), line_end.back()).size();
  } while (end < text.size() && ascii::is_blank(text[end]));
  return text.substr(0, end);
}

/// The mbox "From " line, with any byte-order mark before it.
std::string_view take_envelope(std::string_view& message) {
  const bool has_envelope = strip_envelope(message).size() < strip_bom(message).size();
  return has_envelope ? take_bytes(message, get_first_line(message).size()) : "";
}

bool is_at_header_end(std::string_view text, std::string_view line_end = "\n") {
  return text.empty() || text.starts_with('\n') || text.starts_with("\r\n") ||
         text.starts_with(line_end);
}

std::string_view take_name(std::string_view& text) {
  return ascii::take_while(text, [](char c) { return ascii::is_graphic(c) && c != ':'; });
}

/// Whether a mail server would find one, which takes any field, or Hamlet, which skips junk lines.
bool has_header(std::string_view message) {
  std::string_view after_name = message;
  take_name(after_name);
  LimitsReached ignored;
  return is_at_header_end(message) || after_name.starts_with(':') ||
         !parse_entity(strip_bom(message), ignored).header.empty();
}

/// Removes the field that `text` starts with, if it is a verdict. What some reader would show as
/// the body stays.
bool drop_verdict_field(std::string_view& text, std::string_view line_end) {
  std::string_view rest = strip_bom(text);
  if (!is_verdict_name(take_name(rest))) return false;
  ascii::take_while(rest, ascii::is_blank);
  if (!rest.starts_with(':')) return false;
  text.remove_prefix(cut_at_empty_cr_line(get_first_field(text, line_end)).size());
  return true;
}

}  // namespace

MailVerdict classify_unless_oversized(const Classifier& classifier, std::string_view message,
                                      const ClassifyOptions& classify_options) {
  if (is_oversized(message)) return std::nullopt;
  return classifier.classify(message, classify_options);
}

void replace_verdict(std::string_view message, const std::vector<VerdictField>& fields,
                     const Sink& write) {
  const std::string_view envelope = take_envelope(message);
  const std::string_view our_line_end = get_first_line(message).ends_with("\r\n") ? "\r\n" : "\n";
  const auto write_line = [&](std::string_view line) {
    write(line);
    if (!line.ends_with('\n')) write(our_line_end);
  };
  const auto write_verdict = [&] {
    for (const auto& [name, value] : fields) {
      write_line(format_text("{}: {}", name, value));
    }
  };

  if (!envelope.empty()) write_line(envelope);
  if (!has_header(message)) {
    write_verdict();
    write(our_line_end);
    write(message);
    return;
  }
  // The fields of an earlier filter say nothing of how the author's lines end.
  std::string_view line_end = detect_line_end(message);
  while (line_end != "\r" && drop_verdict_field(message, line_end))
    line_end = detect_line_end(message);

  const auto take_field = [&] {
    return take_bytes(message, get_first_field(message, line_end).size());
  };
  // A leading blank would fold the sender's line into ours, and a byte-order mark must stay first.
  if (!message.empty() &&
      (ascii::is_blank(message[0]) || strip_bom(message).size() < message.size())) {
    if (!drop_verdict_field(message, line_end)) write_line(take_field());
  }
  write_verdict();
  while (!is_at_header_end(message, line_end)) {
    if (!drop_verdict_field(message, line_end)) write(take_field());
  }
  write(message);
}

void filter_message(const Classifier& classifier, std::string_view message,
                    const ClassifyOptions& classify_options, const Sink& write) {
  add_verdict(message, classify_unless_oversized(classifier, message, classify_options), write);
}

}  // namespace hamlet::service
