#include "server/corpus/url_encoded.hpp"

#include <algorithm>

#include "classifier/text/format.hpp"
#include "classifier/text/percent_encoding.hpp"
#include "server/corpus/limits.hpp"
#include "server/corpus/reader.hpp"
#include "server/corpus/words.hpp"

namespace hamlet::corpus {
namespace {

bool starts_with_name(std::string_view text) {
  const std::string_view name = ascii::take_while(
      text, [](char c) { return ascii::is_alnum(c) || std::string_view("%+-._*~[]").contains(c); });
  return !name.empty() && text.starts_with('=');
}

std::string decode_form_text(std::string_view encoded) {
  std::string text(encoded);
  std::ranges::replace(text, '+', ' ');
  return percent_decode(text);
}

}  // namespace

bool is_url_encoded(std::string_view head) {
  if (!starts_with_name(head)) return false;
  const std::string_view name = ascii::take_until(head, '=');
  if (is_one_of(name, {"text", "subject", "from", "html", "message", "comment", "body", "content",
                       "name", "email", "url", "ip", "label"})) {
    return true;
  }
  // "x=1 is the answer" is text, and so is base64.
  head = ascii::trim_end(head);
  return head.find_first_not_of('=') != std::string_view::npos &&
         std::ranges::none_of(head, ascii::is_space);
}

std::vector<std::pair<std::string, std::string>> parse_url_encoded(std::string_view body) {
  std::vector<std::pair<std::string, std::string>> fields;
  while (!body.empty()) {
    std::string_view pair = ascii::take_until(body, '&');
    if (fields.empty() || starts_with_name(pair)) {
      std::string name = decode_form_text(ascii::take_until(pair, '='));
      fields.emplace_back(std::move(name), decode_form_text(pair));
    } else if (!pair.empty()) {
      fields.back().second += '&' + decode_form_text(pair);
    }
    if (fields.size() > max_form_parts) {
      throw Error(ErrorCode::too_large, format_text("The form has over {} fields", max_form_parts));
    }
  }
  return fields;
}

}  // namespace hamlet::corpus
