#include "server/cli/config_file.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "classifier/text/ascii.hpp"
#include "classifier/text/charset.hpp"
#include "classifier/text/format.hpp"
#include "storage/error.hpp"

namespace hamlet::cli {
namespace {

constexpr std::streamsize max_file_bytes = 64 * 1024;

[[noreturn]] void reject_line(std::string_view location, std::string_view reason) {
  throw Error(ErrorCode::invalid_config, format_text("{}: {}", location, reason));
}

/// Removes the quotes and any trailing comment.
std::string_view parse_value(std::string_view text, std::string_view location) {
  if (!text.starts_with('"') && !text.starts_with('\'')) {
    return ascii::trim(text.substr(0, std::min(text.find(" #"), text.find("\t#"))));
  }
  const std::size_t end = text.find(text.front(), 1);
  if (end == std::string_view::npos) reject_line(location, "The quote is never closed.");
  const std::string_view rest = ascii::trim(text.substr(end + 1));
  if (!rest.empty() && !rest.starts_with('#')) {
    reject_line(location, "Text follows the closing quote.");
  }
  return text.substr(1, end - 1);
}

const Option& parse_key(std::string_view key, std::string_view location) {
  const Option* option = find_option(key);
  if (option && option->name != "config") return *option;
  // Any other key might be a token or a URL, and must not be printed.
  const bool is_identifier =
      std::ranges::all_of(key, [](char c) { return ascii::is_letter(c) || c == '-' || c == '_'; });
  reject_line(location,
              format_text("Unknown key{}{}. Keys are the options that --help lists, without the "
                          "leading dashes.",
                          is_identifier ? " " : "", is_identifier ? key : ""));
}

}  // namespace

OptionValues read_config_file(const std::string& path) {
  const std::string contents = read_small_file(path, "config file");
  OptionValues option_values;
  std::string_view text = contents;
  for (int line_number = 1; !text.empty(); ++line_number) {
    std::string_view line = ascii::trim(ascii::take_until(text, '\n'));
    if (line.empty() || line.starts_with('#')) continue;
    const std::string location = format_text("{} line {}", path, line_number);
    if (!line.contains('=')) {
      reject_line(location, "Write each line as KEY = VALUE, such as verdict-log = true.");
    }
    const Option& option = parse_key(ascii::trim(ascii::take_until(line, '=')), location);
    OptionValue& option_value = option_values[option.name];
    option_value.values.emplace_back(parse_value(ascii::trim(line), location));
    option_value.origin = format_text("{} ({})", option.name, location);
  }
  return option_values;
}

std::string read_small_file(const std::string& path, std::string_view description) {
  std::string bytes(max_file_bytes, '\0');
  std::ifstream file(path, std::ios::binary);
  if (file.read(bytes.data(), max_file_bytes).eof()) {
    bytes.resize(file.gcount());
    return std::string(strip_bom(bytes));
  }
  const std::error_code cause(file ? EFBIG : errno, std::generic_category());
  throw Error(ErrorCode::invalid_config,
              format_text("Cannot read the {} {}: {}.", description, path, cause.message()));
}

}  // namespace hamlet::cli
