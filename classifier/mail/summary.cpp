#include "classifier/mail/summary.hpp"

#include <algorithm>

#include "classifier/text/ascii.hpp"
#include "classifier/text/utf8.hpp"

namespace hamlet {
namespace {

/// Returns `value` in lower case without comments, whitespace and the content of quoted strings
/// (RFC 5322, 3.2), where a sender may write arbitrary text.
std::string strip_free_text(std::string_view value) {
  std::string result;
  int depth = 0;
  bool is_quoted = false;
  for (std::size_t index = 0; index < value.size(); ++index) {
    const char c = value[index];
    if (c == '\\' && (is_quoted || depth > 0)) {
      ++index;
    } else if (c == '"' && depth == 0) {
      is_quoted = !is_quoted;
      result += c;
    } else if (is_quoted) {
      continue;
    } else if (c == '(' || (c == ')' && depth > 0)) {
      depth += c == '(' ? 1 : -1;
    } else if (depth == 0 && !ascii::is_space(c)) {
      result += ascii::to_lower(c);
    }
  }
  return result;
}

/// Sets `address` to the last address in `from`, and returns the number of addresses.
std::ptrdiff_t parse_addresses(std::string_view from, std::string& address) {
  const std::string structure = strip_free_text(from);
  std::ptrdiff_t count = 0;
  for (std::string_view rest = structure; !rest.empty();) {
    std::string_view mailbox = ascii::take_until(rest, ',');
    const std::ptrdiff_t bracket_count = std::ranges::count(mailbox, '<');
    mailbox.remove_prefix(mailbox.rfind('<') + 1);
    mailbox = mailbox.substr(0, mailbox.find_first_of(">;"));
    if (mailbox.ends_with('.')) mailbox.remove_suffix(1);
    if (!mailbox.contains('@')) continue;
    count += std::max(bracket_count, std::ranges::count(mailbox, '@'));
    address = mailbox.substr(mailbox.size() - std::min(mailbox.size(), max_address_bytes));
  }
  return count;
}

/// Truncates `subject` at a character boundary, and removes its line breaks.
std::string truncate_subject(std::string_view subject) {
  std::size_t size = std::min(subject.size(), max_subject_bytes);
  while (size > 0 && size < subject.size() && utf8::is_continuation(subject[size])) --size;
  std::string result(subject.substr(0, size));
  std::erase_if(result, [](char c) { return c == '\r' || c == '\n'; });
  return result;
}

}  // namespace

MessageSummary summarize_message(const ParsedMessage& message) {
  MessageSummary summary{.subject = truncate_subject(message.subject)};
  std::ptrdiff_t address_count = 0;
  for (const auto& [name, value] : message.root.header) {
    if (ascii::equals(name, "from")) address_count += parse_addresses(value, summary.from);
    // The field's author is not checked: a sender gains nothing by forging a failure.
    if (ascii::equals(name, "authentication-results") &&
        strip_free_text(value).contains("dmarc=fail")) {
      summary.may_be_forged = true;
    }
  }
  if (address_count > 1) summary.may_be_forged = true;
  return summary;
}

}  // namespace hamlet
