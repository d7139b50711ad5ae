#include "classifier/html/tokenizer.hpp"

#include <algorithm>
#include <utility>

#include "classifier/text/ascii.hpp"

namespace hamlet::html {
namespace {

constexpr std::size_t npos = std::string_view::npos;

constexpr std::string_view cdata_prefix = "<![CDATA[";

bool is_tag_start(std::string_view text) {
  return text.size() > 1 && text[0] == '<' &&
         (ascii::is_letter(text[1]) || text[1] == '/' || text[1] == '!' || text[1] == '?');
}

constexpr auto is_attribute_separator = [](char c) { return ascii::is_space(c) || c == '/'; };
constexpr auto is_tag_name_char = [](char c) {
  return c > '>' || (!is_attribute_separator(c) && c != '>');
};

}  // namespace

std::string_view Tokenizer::take_bytes(std::size_t length) {
  const std::string_view result = rest_.substr(0, length);
  rest_.remove_prefix(result.size());
  return result;
}

std::string_view Tokenizer::take_text(bool allow_cdata) {
  if (allow_cdata && rest_.starts_with(cdata_prefix)) {
    take_bytes(cdata_prefix.size());
    const std::string_view content = take_bytes(rest_.find("]]>"));
    take_bytes(3);
    return content;
  }
  std::size_t index = rest_.starts_with('<') ? 0 : rest_.find('<');
  while (index != npos && !is_tag_start(rest_.substr(index))) index = rest_.find('<', index + 1);
  return take_bytes(index);
}

const Tag& Tokenizer::take_tag(bool allow_cdata) {
  tag_.name = 0;
  tag_.comment = {};
  tag_.attributes.clear();
  if (!is_tag_start(rest_) || (allow_cdata && rest_.starts_with(cdata_prefix))) return tag_;
  tag_.is_end = rest_.starts_with("</");
  rest_.remove_prefix(tag_.is_end ? 2 : 1);
  if (rest_.empty() || !ascii::is_letter(rest_.front())) {
    tag_.comment = take_comment();
  } else {
    tag_.name = hash_name(ascii::take_while(rest_, is_tag_name_char));
    take_attributes();
  }
  return tag_;
}

std::string_view Tokenizer::take_comment() {
  if (!tag_.is_end && rest_.starts_with("!--")) {
    for (auto index = rest_.find('>'); index != npos; index = rest_.find('>', index + 1)) {
      const std::string_view comment = rest_.substr(0, index);
      if (comment.ends_with("--") || comment.substr(3).ends_with("--!")) {
        rest_.remove_prefix(index + 1);
        return comment;
      }
    }
    if (!std::exchange(may_recover_, false)) return take_bytes(npos);
  }
  return ascii::take_until(rest_, '>');
}

void Tokenizer::take_attributes() {
  while (true) {
    tag_.is_self_closing = ascii::take_while(rest_, is_attribute_separator).ends_with('/');
    if (rest_.empty() || rest_.front() == '>') break;
    // A name may start with "=".
    const auto end = std::find_if(rest_.begin() + 1, rest_.end(),
                                  [](char c) { return c == '=' || !is_tag_name_char(c); });
    Attribute attribute{hash_name(take_bytes(end - rest_.begin())), {}};
    ascii::take_while(rest_, ascii::is_space);
    if (rest_.starts_with('=')) attribute.value = take_attribute_value();
    if (tag_.attributes.size() < max_attributes) tag_.attributes.push_back(attribute);
  }
  take_bytes(1);
}

std::string_view Tokenizer::take_attribute_value() {
  rest_.remove_prefix(1);
  ascii::take_while(rest_, ascii::is_space);
  if (rest_.starts_with('"') || rest_.starts_with('\'')) {
    if (const std::size_t end = rest_.find(rest_.front(), 1); end != npos) {
      return take_bytes(end + 1).substr(1, end - 1);
    }
  }
  return ascii::take_while(rest_, [](char c) { return c != '>' && !ascii::is_space(c); });
}

std::string_view Tokenizer::take_raw_content(std::string_view lower_case_name) {
  if (lower_case_name == "plaintext") return take_bytes(npos);
  for (std::size_t index = rest_.find("</"); index != npos; index = rest_.find("</", index + 2)) {
    std::string_view name = rest_.substr(index + 2, lower_case_name.size() + 1);
    if (ascii::equals(ascii::take_while(name, is_tag_name_char), lower_case_name)) {
      return take_bytes(index);
    }
  }
  return take_bytes(std::exchange(may_recover_, false) ? 0 : npos);
}

}  // namespace hamlet::html
