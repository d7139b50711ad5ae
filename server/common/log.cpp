#include "server/common/log.hpp"

#include <algorithm>
#include <chrono>
#include <string>

#include <nlohmann/json.hpp>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"

namespace hamlet::log {
namespace {

bool is_safe_unquoted(char c) { return ascii::is_graphic(c) && c != '"' && c != '=' && c != '\\'; }

std::string escape_value(std::string_view value) {
  if (!value.empty() && std::ranges::all_of(value, is_safe_unquoted)) return std::string(value);
  return nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void write_line(std::string_view level, std::string_view event,
                std::initializer_list<Field> fields) {
  const auto now = std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
  std::string line = format_text("time={:%FT%TZ} level={} event={}", now, level, event);
  for (const auto& [name, value] : fields) append_text(line, " {}={}", name, escape_value(value));
  print_text(stderr, "{}\n", line);  // One call, so that concurrent lines never interleave.
}

}  // namespace

void info(std::string_view event, std::initializer_list<Field> fields) {
  write_line("info", event, fields);
}

void warning(std::string_view event, std::initializer_list<Field> fields) {
  write_line("warning", event, fields);
}

void error(std::string_view event, std::initializer_list<Field> fields) {
  write_line("error", event, fields);
}

}  // namespace hamlet::log
