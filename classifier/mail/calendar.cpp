#include "classifier/mail/calendar.hpp"

#include "classifier/text/ascii.hpp"

namespace hamlet {
namespace {

/// Consumes a line and its continuation lines. A fold may occur inside a word.
std::string take_unfolded_line(std::string_view& text) {
  std::string line;
  while (true) {
    line += ascii::take_until(text, '\n');
    if (line.ends_with('\r')) line.pop_back();
    if (text.empty() || !ascii::is_blank(text.front())) return line;
    text.remove_prefix(1);
  }
}

std::string unescape_calendar_text(std::string_view value) {
  std::string text(ascii::take_until(value, '\\'));
  while (!value.empty()) {
    text += ascii::to_lower(value.front()) == 'n' ? '\n' : value.front();
    value.remove_prefix(1);
    text += ascii::take_until(value, '\\');
  }
  return text;
}

void append_paragraph(std::string_view text, std::string& html) {
  html += "<p>";
  for (const char c : text) {
    if (c == '<' || c == '&') {
      html += c == '<' ? "&lt;" : "&amp;";
    } else {
      html += c;
    }
  }
  html += "</p>";
}

}  // namespace

bool is_calendar(std::string_view text) {
  return ascii::starts_with(ascii::trim(text), "begin:vcalendar");
}

std::string convert_calendar_to_html(std::string_view calendar) {
  std::string html;
  std::string markup;  // Appended last, so that an unclosed element in it hides nothing else.
  while (!calendar.empty()) {
    const std::string line = take_unfolded_line(calendar);
    std::string_view value = line;
    const std::string_view name =
        ascii::take_before(value, [](char c) { return c == ';' || c == ':'; });
    const std::string_view parameters =
        ascii::take_while(value, [is_quoted = false](char c) mutable {
          is_quoted = is_quoted != (c == '"');
          return is_quoted || c != ':';
        });
    ascii::take_until(value, ':');

    if (ascii::is_one_of(name, {"summary", "description", "location", "comment", "contact", "url",
                                "conference", "x-wr-calname"}) ||
        (ascii::equals(name, "attach") && ascii::starts_with(value, "http"))) {
      append_paragraph(unescape_calendar_text(value), html);
    } else if (ascii::equals(name, "organizer")) {
      for (std::string_view rest = parameters; !rest.empty();) {
        const std::string_view parameter = ascii::take_until(rest, ';');
        if (ascii::starts_with(parameter, "cn=")) append_paragraph(parameter.substr(3), html);
      }
    } else if (ascii::equals(name, "x-alt-desc")) {
      markup += unescape_calendar_text(value);
    }
  }
  return html + markup;
}

}  // namespace hamlet
