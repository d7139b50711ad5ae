#pragma once

#include <initializer_list>
#include <string_view>

/// Writes one logfmt line per event to standard error: `time=... level=info event=listening
/// address=127.0.0.1:8425`. Values are escaped, but must never contain mail text or a secret.
/// Thread-safe.
namespace hamlet::log {

struct Field {
  std::string_view name;
  std::string_view value;
};

void info(std::string_view event, std::initializer_list<Field> fields = {});
void warning(std::string_view event, std::initializer_list<Field> fields = {});
void error(std::string_view event, std::initializer_list<Field> fields = {});

}  // namespace hamlet::log
