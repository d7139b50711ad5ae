#include "classifier/text/redirects.hpp"

#include <algorithm>
#include <utility>

#include "classifier/mail/transfer_encoding.hpp"
#include "classifier/text/ascii.hpp"
#include "classifier/text/percent_encoding.hpp"

namespace hamlet {
namespace {

/// Percent-decodes `text` without its newlines, which parse_url() ignores. A "%" at the end of a
/// line is dropped, because released tokens depend on that.
std::string decode_url_component(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    const bool has_newline = text.contains('\n');
    std::string_view line = ascii::take_until(text, '\n');
    if (has_newline && line.ends_with('\r')) line.remove_suffix(1);
    if (line.ends_with('%')) line.remove_suffix(1);
    decoded += percent_decode(line);
  }
  return decoded;
}

/// Replaces "_" with "/", and "-" with `hyphen_replacement`.
std::string replace_url_safe_characters(std::string_view text, char hyphen_replacement) {
  std::string result(text);
  std::ranges::replace(result, '-', hyphen_replacement);
  std::ranges::replace(result, '_', '/');
  return result;
}

std::string find_redirect_target(std::string_view parameter) {
  for (std::string_view target = parameter; !target.empty(); target.remove_prefix(1)) {
    if (!ascii::starts_with(target, "http")) continue;
    const std::string_view after_scheme =
        target.substr(ascii::starts_with(target, "https") ? 5 : 4);
    if (after_scheme.starts_with(':')) return std::string(target);
    if (ascii::starts_with(after_scheme, "%3a")) return decode_url_component(target);
    if (after_scheme.starts_with("-3A")) {
      return decode_url_component(replace_url_safe_characters(target, '%'));  // Proofpoint v2.
    }
  }
  std::string target;
  const std::size_t index = parameter.find("aHR0c");  // "http" in base64.
  if (index != std::string_view::npos) {
    parameter.remove_prefix(index);
    decode_base64(
        replace_url_safe_characters(parameter.substr(0, parameter.find_first_of("/.=?")), '+'),
        target);
  } else if (parameter.starts_with("/amp/s/")) {  // Google's AMP cache.
    target.append("https://").append(parameter.substr(parameter.find("s/") + 2));
  }
  return target;
}

}  // namespace

std::vector<std::string> find_redirect_targets(std::string_view path_and_query) {
  std::vector<std::string> targets;
  while (!path_and_query.empty()) {
    const std::string_view parameter = ascii::take_until(path_and_query, '&');
    std::string target = parameter.contains('%')
                             ? find_redirect_target(decode_url_component(parameter))
                             : find_redirect_target(parameter);
    if (!target.empty()) targets.push_back(std::move(target));
  }
  return targets;
}

}  // namespace hamlet
