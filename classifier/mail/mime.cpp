#include "classifier/mail/mime.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "classifier/mail/boundary.hpp"
#include "classifier/mail/encoded_words.hpp"
#include "classifier/mail/parameters.hpp"
#include "classifier/mail/transfer_encoding.hpp"
#include "classifier/text/ascii.hpp"
#include "classifier/text/charset.hpp"

namespace hamlet {
namespace {

/// A transfer-encoded attached message is slow to decode, so it counts as this many levels.
constexpr std::size_t encoded_message_depth = max_mime_depth / 3;

/// Media types and file name extensions that are aliases of a supported type.
constexpr auto type_aliases = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"text/html", "application/xhtml+xml image/svg+xml .htm .html .shtm .shtml .xht .xhtml .svg"},
    {"text/calendar", "application/ics text/x-vcalendar .ics .ical .vcs"},
    {"text/plain", ".txt"},
    {"message/rfc822", "message/global .eml .mht .mhtml"},
});

std::optional<std::string_view> find_aliased_type(std::string_view alias) {
  for (auto [type, aliases] : type_aliases) {
    while (!aliases.empty()) {
      if (ascii::equals(alias, ascii::take_until(aliases, ' '))) return type;
    }
  }
  return std::nullopt;
}

/// Returns the charset in a <meta> element. Like a browser, searches the first 1,024 bytes.
std::string find_meta_charset(std::string_view html) {
  const std::string start = ascii::to_lower(html.substr(0, 1024));
  const std::size_t index = start.find("charset=", start.find("<meta"));
  if (index == std::string::npos) return {};
  std::string_view rest = std::string_view(start).substr(start.find('=', index));
  ascii::take_before(rest, ascii::is_alnum);
  const std::string_view label =
      ascii::take_while(rest, [](char c) { return ascii::is_alnum(c) || c == '-' || c == '_'; });
  // A <meta> that is readable as ASCII cannot be in UTF-16, so that label is ignored.
  const char* name = find_icu_charset(label);
  return std::string(name && std::string_view(name).starts_with("UTF-") ? "" : label);
}

class MimeParser {
 public:
  MimeParser(LimitsReached& limits, ParserVersion version) : limits_(limits), version_(version) {}

  Part parse_part(std::string_view bytes, std::string_view default_type, std::size_t depth) {
    Part part{parse_entity(bytes, limits_), {}, {}, {}};
    ++part_count_;
    part.type = parse_main_value(part.get_field("content-type"));
    if (!part.type.contains('/')) part.type = default_type;

    const bool is_multipart = part.type.starts_with("multipart/");
    const bool is_message = part.type == "message/rfc822" || part.type == "message/global";
    if (is_multipart || is_message || is_mail_file(part)) {
      if (depth >= max_mime_depth) {
        limits_.add(Limit::mime_depth);
      } else if (is_multipart) {
        parse_multipart(part, depth);
      } else {
        parse_attached_message(part, depth);
      }
      if (part.children.empty()) part.type = "text/plain";
    }
    if (part.children.empty()) decode_in_place(part);
    return part;
  }

 private:
  bool is_mail_file(const Part& part) const {
    return version_ == ParserVersion::current && part.get_effective_type() == "message/rfc822";
  }

  void parse_multipart(Part& multipart, std::size_t depth) {
    std::string boundary =
        "--" + find_parameter(multipart.get_field("content-type"), "boundary", version_);
    boundary.resize(ascii::trim(boundary).size());
    auto delimiter =
        boundary == "--" ? std::nullopt : find_delimiter(multipart.body, boundary, version_);
    if (!delimiter) {
      boundary = guess_boundary(multipart.body);
      if (!boundary.empty()) delimiter = find_delimiter(multipart.body, boundary, version_);
    }
    const std::string_view default_type =
        multipart.type == "multipart/digest" ? "message/rfc822" : "text/plain";
    while (delimiter && !delimiter->is_last && !delimiter->after.empty()) {
      if (part_count_ >= max_parts) {
        limits_.add(Limit::parts);
        break;
      }
      const std::string_view rest = delimiter->after;
      delimiter = find_delimiter(rest, boundary, version_);
      multipart.children.push_back(
          parse_part(delimiter ? delimiter->before : rest, default_type, depth + 1));
    }
  }

  void parse_attached_message(Part& wrapper, std::size_t depth) {
    std::string* const outer_message = decoded_message_;
    decode_in_place(wrapper);
    wrapper.decoded = std::make_unique<std::string>();
    const std::string_view message = strip_envelope(wrapper.decode_body(*wrapper.decoded));
    if (!wrapper.decoded->empty()) decoded_message_ = wrapper.decoded.get();
    depth += wrapper.is_decoded || decoded_message_ != outer_message ? encoded_message_depth : 1;
    wrapper.children.push_back(parse_part(message, "text/plain", depth));
    decoded_message_ = outer_message;
  }

  /// Decodes `part` in place if it lies in `decoded_message_`. Decoding never increases the size,
  /// so one copy suffices for any depth.
  void decode_in_place(Part& part) {
    if (decoded_message_ == nullptr || part.body.empty()) return;
    const std::string name = part.get_encoding();
    if (name != "base64" && name != "quoted-printable") return;
    char* const start = decoded_message_->data() + (part.body.data() - decoded_message_->data());
    part.body = {start, name == "base64" ? decode_base64(part.body, start)
                                         : decode_quoted_printable(part.body, start)};
    part.is_decoded = true;
  }

  LimitsReached& limits_;
  ParserVersion version_;
  std::size_t part_count_ = 0;
  std::string* decoded_message_ = nullptr;  ///< Being parsed, or null.
};

}  // namespace

std::string Part::get_charset() const {
  return ascii::to_lower(find_parameter(get_field("content-type"), "charset"));
}

std::string Part::get_encoding() const {
  return parse_main_value(get_field("content-transfer-encoding"));
}

std::string Part::get_file_name() const {
  std::string name = find_parameter(get_field("content-disposition"), "filename");
  if (name.empty()) name = find_parameter(get_field("content-type"), "name");
  std::string buffer;
  return std::string(decode_field(name, "", buffer));
}

std::string_view Part::get_effective_type() const {
  if (const auto known = find_aliased_type(type)) return *known;
  if (type.starts_with("text/") || type.starts_with("multipart/")) return type;
  const std::string name = get_file_name();
  const std::size_t dot = std::min(name.rfind('.'), name.size());
  return find_aliased_type(ascii::trim(std::string_view(name).substr(dot))).value_or(type);
}

std::string_view Part::decode_body(std::string& buffer) const {
  const std::string name = is_decoded ? "" : get_encoding();
  buffer.clear();
  if (name == "base64") {
    decode_base64(body, buffer);
  } else if (name == "quoted-printable") {
    decode_quoted_printable(body, buffer);
  } else {
    return body;
  }
  return buffer;
}

std::string_view Part::decode_text(std::string& buffer) const {
  const std::string_view content = decode_body(buffer);
  std::string label = get_charset();
  if (label.empty() && get_effective_type() == "text/html") label = find_meta_charset(content);
  return to_utf8(content, label, buffer);
}

Part parse_mime(std::string_view message, LimitsReached& limits, ParserVersion version) {
  return MimeParser(limits, version).parse_part(strip_envelope(message), "text/plain", 0);
}

}  // namespace hamlet
