#include "classifier/mail/hosts.hpp"

#include <algorithm>

#include "classifier/text/ascii.hpp"

namespace hamlet {

std::string_view find_received_clause(std::string_view received,
                                      std::string_view lower_case_keyword) {
  bool is_next = false;
  for (std::ptrdiff_t depth = 0; !received.empty(); ascii::take_while(received, ascii::is_space)) {
    const bool in_comment = depth > 0;
    const std::string_view word = ascii::take_before(received, [&](char c) {
      depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
      return ascii::is_space(c);
    });
    if (is_next) return word;
    is_next = !in_comment && ascii::equals(word, lower_case_keyword);
  }
  return {};
}

std::string_view find_trailing_host(std::string_view text) {
  while (!text.empty() && !ascii::is_alnum(text.back())) text.remove_suffix(1);
  std::size_t start = text.size();
  while (start > 0 &&
         (ascii::is_alnum(text[start - 1]) || text[start - 1] == '-' || text[start - 1] == '.'))
    --start;
  const std::string_view host = text.substr(start);
  const std::size_t dot = host.rfind('.');
  if (dot == std::string_view::npos) return {};
  const bool is_host = ascii::is_digit(host.back())
                           ? host.size() <= 15 && std::ranges::count(host, '.') == 3
                           : std::ranges::all_of(host.substr(dot + 1), ascii::is_letter);
  return is_host ? host : std::string_view{};
}

std::string_view shorten_host(std::string_view host) {
  const std::size_t last_dot = host.rfind('.');
  if (ascii::is_digit(host.back())) return host.substr(0, last_dot + 1);
  std::size_t dot = host.rfind('.', last_dot - 1);
  if (dot != std::string_view::npos && host.size() - last_dot == 3 && last_dot - dot <= 4) {
    dot = host.rfind('.', dot - 1);
  }
  return host.substr(dot + 1);
}

}  // namespace hamlet
