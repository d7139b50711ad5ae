#include "server/corpus/records/post.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include <arpa/inet.h>

#include "classifier/text/format.hpp"
#include "server/corpus/records/record.hpp"
#include "server/corpus/words.hpp"

namespace hamlet::corpus {
namespace {

/// In a corpus, the "email" member may be the whole message instead.
bool is_address(std::string_view value) {
  return value.contains('@') && std::ranges::none_of(value, ascii::is_space);
}

/// Header tokens identify a network by IPv4 address or host name, so an IPv6 address becomes a host
/// name for its /48, the usual allocation to a site. Returns "" if `ip` is invalid.
std::string convert_ip_to_host(const std::string& ip) {
  std::array<std::uint8_t, 16> bytes{};
  const std::string v4 = ip.substr(ip.rfind(':') + 1);  // Also of ::ffff:192.0.2.7.
  if (inet_pton(AF_INET, v4.c_str(), bytes.data()) == 1) return format_text("[{}]", v4);
  if (inet_pton(AF_INET6, ip.c_str(), bytes.data()) != 1) return "";
  std::string prefix;
  for (const std::uint8_t byte : std::span(bytes).first(6)) append_text(prefix, "{:02x}", byte);
  return prefix + ".invalid";
}

std::string escape_html(std::string_view text) {
  std::string html;
  for (const char& c : text) html += c == '<' ? "&lt;" : std::string_view(&c, 1);
  return html;
}

}  // namespace

bool is_option_name(std::string_view name) {
  return is_one_of(normalize_column_name(name),
                   {"model", "prior", "scoring", "explain", "dryrun", "progress", "attached",
                    "charset", "labelcolumn", "textcolumn", "subjectcolumn"});
}

bool Post::try_add_author_field(std::string_view name, std::string_view value) {
  const std::string key = normalize_column_name(name);
  value = ascii::trim(value);
  const auto set_once = [](std::string& member, std::string_view text) {
    const bool is_set = member.empty() && !text.empty();
    if (is_set) member = text;
    return is_set;
  };
  if (key == "name") return set_once(name_, value);
  if (key == "email") return is_address(value) && set_once(email_, value);
  if (key == "url") return set_once(url_, value);
  return key == "ip" && set_once(ip_, convert_ip_to_host(std::string(value)));
}

void Post::add_other_field(std::string_view name, std::string_view value) {
  const bool is_metadata =
      is_option_name(name) || is_one_of(normalize_column_name(name),
                                        {"id", "uuid", "messageid", "date", "time", "timestamp",
                                         "to", "cc", "source", "lang", "language"});
  if (!is_metadata && !ascii::trim(value).empty()) others_.append(value).push_back('\n');
}

MessageFields Post::complete_fields(MessageFields fields) {
  fields.client = ip_;
  if (!ascii::trim(fields.from).empty()) {
    add_other_field("name", name_);
    add_other_field("email", email_);
  } else if (!name_.empty() || !email_.empty()) {
    fields.from = from_ = format_text("{} <{}>", name_, email_);
  }
  if (url_.empty() && others_.empty()) return fields;

  // They go first, where neither padding nor an unclosed tag can hide them.
  const bool lacks_scheme = !url_.empty() && !url_.contains("://");
  body_ = format_text("{}{}\n{}", lacks_scheme ? "http://" : "", url_, others_);
  if (ascii::trim(fields.html).empty()) {
    fields.text = body_.append(fields.text);
  } else {
    fields.html = body_ = escape_html(body_).append(fields.html);
  }
  return fields;
}

bool has_word(std::string_view value) {
  while (!value.empty()) {
    ascii::take_before(value, [](char c) { return is_word_byte(c) || ascii::is_digit(c); });
    const std::string_view word =
        ascii::take_while(value, [](char c) { return is_word_byte(c) || ascii::is_digit(c); });
    if (word.size() > 2 && std::ranges::none_of(word, ascii::is_digit)) return true;
  }
  return false;
}

}  // namespace hamlet::corpus
