#include "classifier/mail/parameters.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "classifier/text/ascii.hpp"
#include "classifier/text/charset.hpp"
#include "classifier/text/percent_encoding.hpp"

namespace hamlet {
namespace {

void skip_spaces_and_comments(std::string_view& text) {
  for (ascii::take_while(text, ascii::is_space); text.starts_with('(');
       ascii::take_while(text, ascii::is_space)) {
    ascii::take_until(text, ')');
  }
}

std::string take_parameter_value(std::string_view& text) {
  skip_spaces_and_comments(text);
  if (!text.starts_with('"')) {
    return std::string(
        ascii::take_while(text, [](char c) { return c != ';' && !ascii::is_space(c); }));
  }
  std::string value;
  std::size_t index = 1;
  for (; index < text.size() && text[index] != '"'; ++index) {
    if (text[index] == '\\' && index + 1 < text.size()) ++index;
    if (text[index] != '\r' && text[index] != '\n') value += text[index];
  }
  text.remove_prefix(std::min(index + 1, text.size()));
  return value;
}

/// One section of an RFC 2231 parameter: name*0=, name*1*= or name*=.
struct ParameterSection {
  bool is_encoded = false;
  std::string value;
};

std::string join_sections(const std::map<unsigned, ParameterSection>& sections,
                          ParserVersion version) {
  std::string_view charset;
  std::string bytes;
  for (const auto& [number, section] : sections) {
    std::string_view value = section.value;
    if (!section.is_encoded) {
      bytes += value;
      continue;
    }
    if (number == 0 && std::ranges::count(value, '\'') >= 2) {
      charset = ascii::take_until(value, '\'');
      ascii::take_until(value, '\'');  // The language.
    }
    if (value.ends_with('%')) value.remove_suffix(1);  // Message ids and tokens depend on this.
    bytes += percent_decode(value);
  }
  std::string buffer;
  return std::string(to_utf8(bytes, charset, buffer, version));
}

}  // namespace

std::string parse_main_value(std::string_view field_value) {
  skip_spaces_and_comments(field_value);
  if (field_value.starts_with('"')) field_value.remove_prefix(1);
  return ascii::to_lower(ascii::take_while(
      field_value, [](char c) { return c > ' ' && c != ';' && c != '(' && c != '"' && c != ','; }));
}

std::string find_parameter(std::string_view field_value, std::string_view lower_case_name,
                           ParserVersion version) {
  std::string simple_value;
  std::map<unsigned, ParameterSection> sections;
  const auto is_separator = [](char c) { return c == ';' || ascii::is_space(c); };
  while (!field_value.empty()) {
    ascii::take_while(field_value, is_separator);
    skip_spaces_and_comments(field_value);
    std::string_view name =
        ascii::take_while(field_value, [&](char c) { return c != '=' && !is_separator(c); });
    skip_spaces_and_comments(field_value);
    if (!field_value.starts_with('=')) continue;
    field_value.remove_prefix(1);
    std::string value = take_parameter_value(field_value);

    if (!ascii::starts_with(name, lower_case_name)) continue;
    name.remove_prefix(lower_case_name.size());
    if (name.empty() && simple_value.empty()) {
      simple_value = std::move(value);
    } else if (name.starts_with('*')) {
      unsigned number = 0;
      std::from_chars(name.data() + 1, name.data() + name.size(), number);
      sections.try_emplace(number, ParameterSection{name.ends_with('*'), std::move(value)});
    }
  }
  return sections.empty() ? simple_value : join_sections(sections, version);
}

}  // namespace hamlet
