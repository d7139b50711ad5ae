#include "classifier/mail/compose.hpp"

#include <algorithm>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"

namespace hamlet {
namespace {

std::string format_header_field(std::string_view name, std::string_view value) {
  std::string line(ascii::trim(value));
  std::ranges::replace_if(line, ascii::is_space, ' ');
  return line.empty() ? line : format_text("{}: {}\n", name, line);
}

}  // namespace

std::string compose_message(const MessageFields& fields) {
  std::string mail =
      format_header_field("From", fields.from) + format_header_field("Subject", fields.subject);
  if (!fields.client.empty()) {
    mail += format_header_field("Received", format_text("from {}", fields.client));
  }
  // With both alternatives a client displays the HTML, so the text would never be tokenized.
  const bool is_html = !ascii::trim(fields.html).empty();
  if (is_html) mail += "Content-Type: text/html\n";
  mail += '\n';
  mail += is_html ? fields.html : fields.text;
  return mail;
}

}  // namespace hamlet
