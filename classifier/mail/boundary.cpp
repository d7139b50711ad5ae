#include "classifier/mail/boundary.hpp"

#include <cstring>

#include "classifier/text/ascii.hpp"

namespace hamlet {
namespace {

/// Whether `text` has a boundary parameter whose value starts with `prefix`.
bool has_boundary_parameter(std::string_view text, std::string_view prefix) {
  constexpr std::string_view name = "boundary";
  while (!text.empty()) {
    const std::string_view key = ascii::trim_end(ascii::take_until(text, '='));
    if (key.size() < name.size() || !ascii::equals(key.substr(key.size() - name.size()), name)) {
      continue;
    }
    ascii::take_while(text, [](char c) { return c == '"' || ascii::is_space(c); });
    if (text.starts_with(prefix)) return true;
  }
  return false;
}

}  // namespace

std::optional<Delimiter> find_delimiter(std::string_view body, std::string_view dashed_boundary,
                                        ParserVersion version) {
  bool has_longer_boundary = false;
  for (std::string_view rest = body; !rest.empty();) {
    const auto* found = static_cast<const char*>(
        memmem(rest.data(), rest.size(), dashed_boundary.data(), dashed_boundary.size()));
    if (found == nullptr) break;
    std::string_view before = body.substr(0, found - body.data());
    rest = body.substr(before.size() + dashed_boundary.size());
    const std::string_view tail = ascii::take_until(rest, '\n');
    if (!before.empty() && !before.ends_with('\n')) continue;

    const bool is_last = ascii::trim(tail) == "--";
    if (!is_last && !ascii::trim(tail).empty()) {
      if (version == ParserVersion::first_release) continue;
      has_longer_boundary =
          has_longer_boundary || has_boundary_parameter(before, dashed_boundary.substr(2));
      if (has_longer_boundary && !ascii::is_blank(tail.front())) continue;
    }
    if (before.ends_with('\n')) before.remove_suffix(before.ends_with("\r\n") ? 2 : 1);
    return Delimiter{before, rest, is_last};
  }
  return std::nullopt;
}

std::string_view guess_boundary(std::string_view body) {
  while (!body.empty()) {
    const std::string_view line = ascii::trim(ascii::take_until(body, '\n'));
    if (line.starts_with("--") && ascii::starts_with(body, "content-")) return line;
  }
  return {};
}

}  // namespace hamlet
