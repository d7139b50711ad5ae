#include "classifier/mail/flowed.hpp"

#include <optional>

#include "classifier/mail/parameters.hpp"
#include "classifier/text/ascii.hpp"

namespace hamlet {

bool is_flowed_with_delsp(const Part& part) {
  if (part.type != "text/plain") return false;
  const std::string_view field = part.get_field("content-type");
  return ascii::equals(find_parameter(field, "delsp"), "yes") &&
         ascii::equals(find_parameter(field, "format"), "flowed");
}

std::string join_flowed_lines(std::string_view text) {
  std::string joined;
  std::optional<std::string_view> open_quotes;  // The previous line's, if it is flowed.
  while (!text.empty()) {
    std::string_view line = ascii::take_until(text, '\n');
    if (line.ends_with('\r')) line.remove_suffix(1);
    const std::string_view quotes = ascii::take_while(line, [](char c) { return c == '>'; });
    if (line.starts_with(' ')) line.remove_prefix(1);
    if (open_quotes != quotes) joined.append("\n").append(quotes).append(" ");

    const bool is_flowed = line.ends_with(' ') && line != "-- ";
    joined += line.substr(0, line.size() - (is_flowed ? 1 : 0));
    open_quotes = is_flowed ? std::optional(quotes) : std::nullopt;
  }
  return joined;
}

}  // namespace hamlet
