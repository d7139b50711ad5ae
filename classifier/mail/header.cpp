#include "classifier/mail/header.hpp"

#include <algorithm>
#include <optional>

#include "classifier/text/ascii.hpp"
#include "classifier/text/charset.hpp"

namespace hamlet {
namespace {

/// This many consecutive lines without a known field end the header.
constexpr int max_consecutive_malformed_lines = 8;

/// Whether `name` also occurs in text that is not mail, such as a report.
bool is_ambiguous_field(std::string_view name) {
  return ascii::is_one_of(name, {"date", "status", "references", "in-reply-to"});
}

/// Distinguishes a header from text that starts with "URGENT: ...". Message ids depend on where the
/// header ends, so no name may be added.
bool is_known_field(std::string_view name) {
  return ascii::is_one_of(name,
                          {"received", "return-path", "from", "to", "cc", "subject", "message-id",
                           "mime-version", "reply-to", "sender", "delivered-to"}) ||
         ascii::starts_with(name, "x-") || ascii::starts_with(name, "content-") ||
         ascii::starts_with(name, "list-") || is_ambiguous_field(name);
}

bool is_mail_field(std::string_view name) {
  return (is_known_field(name) && !is_ambiguous_field(name)) || ascii::starts_with(name, "arc-") ||
         ascii::starts_with(name, "received-") ||
         ascii::is_one_of(
             name, {"envelope-to", "delivery-date", "authentication-results", "dkim-signature"});
}

std::optional<HeaderField> parse_field_line(std::string_view line) {
  const std::string_view name =
      ascii::take_while(line, [](char c) { return c > ' ' && c < '\x7F' && c != ':'; });
  ascii::take_while(line, ascii::is_blank);
  if (name.empty() || !line.starts_with(':')) return std::nullopt;
  return HeaderField{name, line.substr(1)};
}

bool is_blank_line(std::string_view line) { return line.empty() || line == "\r"; }

/// Consumes a line and its continuation lines.
std::string_view take_folded_line(std::string_view& text) {
  const std::string_view input = text;
  std::string_view line = ascii::take_until(text, '\n');
  if (is_blank_line(line)) return line;
  while (!text.empty() && ascii::is_blank(text.front())) line = ascii::take_until(text, '\n');
  return {input.begin(), line.end()};
}

bool has_field_ahead(std::string_view text) {
  for (int line_count = 0; line_count < max_consecutive_malformed_lines; ++line_count) {
    const std::string_view line = take_folded_line(text);
    if (is_blank_line(line)) return false;
    if (const auto field = parse_field_line(line); field && is_known_field(field->name)) {
      return true;
    }
  }
  return false;
}

void add_header_field(HeaderField field, Entity& entity, LimitsReached& limits) {
  if (entity.header.size() >= max_header_fields) {
    limits.add(Limit::header_fields);
    // Padding must not displace the Content-* fields, which determine how the body is decoded.
    if (!ascii::starts_with(field.name, "content-") ||
        entity.header.size() >= 2 * max_header_fields) {
      return;
    }
  }
  const std::string_view value = ascii::trim(field.value);
  if (value.size() > max_header_field_bytes) limits.add(Limit::header_field_bytes);
  entity.header.push_back({field.name, value.substr(0, max_header_field_bytes)});
}

bool has_time_of_day(std::string_view line) {
  const std::size_t colon = line.find(':');
  return colon != std::string_view::npos && colon > 0 && colon + 1 < line.size() &&
         ascii::is_digit(line[colon - 1]) && ascii::is_digit(line[colon + 1]);
}

}  // namespace

bool is_mail(std::string_view text, HeaderEvidence evidence) {
  if (evidence == HeaderEvidence::first_field) {
    const std::string_view name =
        ascii::take_while(text, [](char c) { return ascii::is_alnum(c) || c == '-'; });
    if (!text.starts_with(':')) return false;
    if (!ascii::is_one_of(name, {"date", "status"})) return is_mail_field(name);
    ascii::take_until(text, '\n');  // The next line decides.
    return is_mail_field(ascii::take_until(text, ':'));
  }
  LimitsReached ignored;
  const Entity entity = parse_entity(strip_envelope(text), ignored);
  const auto field_count = std::ranges::count_if(entity.header, is_mail_field, &HeaderField::name);
  if (evidence == HeaderEvidence::two_fields) return field_count >= 2;
  return field_count >= 1 || !entity.get_field("date").empty();
}

std::string_view Entity::get_field(std::string_view lower_case_name) const {
  for (const auto& [name, value] : header) {
    if (ascii::equals(name, lower_case_name)) return value;
  }
  return {};
}

Entity parse_entity(std::string_view bytes, LimitsReached& limits) {
  Entity entity;
  entity.header.reserve(32);
  bool has_known_field = false;
  std::string_view rest = bytes;
  while (!rest.empty()) {
    const std::string_view line_start = rest;
    const std::string_view line = take_folded_line(rest);
    if (is_blank_line(line)) break;
    if (const auto field = parse_field_line(line)) {
      has_known_field = has_known_field || is_known_field(field->name);
      add_header_field(*field, entity, limits);
    } else if (entity.malformed_lines.size() < max_header_fields && has_field_ahead(rest)) {
      entity.malformed_lines.push_back(line);
    } else {
      rest = line_start;
      break;
    }
  }
  if (!has_known_field && !entity.header.empty()) return {.body = bytes};
  entity.body = rest;
  return entity;
}

std::string_view strip_envelope(std::string_view message) {
  message = strip_bom(message);
  std::string_view rest = message;
  ascii::take_while(rest, [](char c) { return c == '>'; });
  if (!rest.starts_with("From ")) return message;
  const std::string_view line = ascii::take_until(rest, '\n');
  const bool is_envelope =
      !parse_field_line(line) && (has_time_of_day(line) || has_field_ahead(rest));
  return is_envelope ? strip_bom(rest) : message;
}

}  // namespace hamlet
