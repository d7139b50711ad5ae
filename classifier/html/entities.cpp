#include "classifier/html/entities.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

#include <boost/unordered/unordered_flat_map.hpp>

#include "classifier/text/ascii.hpp"
#include "classifier/text/charset.hpp"
#include "classifier/text/utf8.hpp"

namespace hamlet::html {
namespace {

constexpr std::size_t max_entity_name_bytes = 32;
constexpr std::size_t max_legacy_name_bytes = 6;  ///< For names without a semicolon.

/// Uses arrays, because pointers would need relocation at every process start.
struct NamedEntity {
  char name[max_entity_name_bytes + 1];  // NOLINT(modernize-avoid-c-arrays)
  char text[7];                          // NOLINT(modernize-avoid-c-arrays)
};

constexpr auto named_entities = std::to_array<NamedEntity>({
#include "classifier/html/entities.inc"
});

const char* find_entity(std::string_view name) {
  static const auto by_name = [] {
    boost::unordered_flat_map<std::string_view, const char*> map(named_entities.size());
    for (const NamedEntity& entity : named_entities) map.emplace(entity.name, entity.text);
    return map;
  }();
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : found->second;
}

/// `text` follows an ampersand. Returns the number of bytes consumed, as does
/// decode_numeric_entity().
std::size_t decode_named_entity(std::string_view text, EntityContext context, std::string& out) {
  std::string_view rest = text.substr(0, max_entity_name_bytes);
  const std::size_t name_length = ascii::take_while(rest, ascii::is_alnum).size();
  std::size_t length =
      rest.starts_with(';') ? name_length + 1 : std::min(name_length, max_legacy_name_bytes);
  for (; length > 1; length = std::min(length - 1, max_legacy_name_bytes)) {
    if (const char* replacement = find_entity(text.substr(0, length))) {
      const bool is_name_prefix =
          text[length - 1] != ';' && (length < name_length || text.substr(length).starts_with('='));
      if (is_name_prefix && context == EntityContext::attribute) return 0;
      out += replacement;
      return length;
    }
  }
  return 0;
}

std::size_t decode_numeric_entity(std::string_view text, std::string& out) {
  const bool is_hex = ascii::starts_with(text, "#x");
  const char* const end = text.data() + text.size();
  std::uint32_t code = 0;
  const auto [number_end, error] =
      std::from_chars(text.data() + (is_hex ? 2 : 1), end, code, is_hex ? 16 : 10);
  if (error == std::errc::invalid_argument) return 0;
  if (code >= 0x80 && code < 0xA0) {  // The standard maps these to windows-1252.
    std::string byte(1, static_cast<char>(code));
    out += to_utf8(byte, "windows-1252", byte);
  } else {
    utf8::append_code_point(code == 0 ? utf8::replacement : code, out);
  }
  return number_end - text.data() + (number_end != end && *number_end == ';' ? 1 : 0);
}

}  // namespace

void decode_entities(std::string_view text, std::string& out, EntityContext context) {
  for (std::size_t index = text.find('&'); index != std::string_view::npos;
       index = text.find('&')) {
    out += text.substr(0, index);
    text.remove_prefix(index + 1);
    const std::size_t consumed = text.starts_with('#') ? decode_numeric_entity(text, out)
                                                       : decode_named_entity(text, context, out);
    if (consumed == 0) out += '&';
    text.remove_prefix(consumed);
  }
  out += text;
}

}  // namespace hamlet::html
