#include "classifier/text/charset.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <unicode/bytestream.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include "classifier/text/ascii.hpp"

namespace hamlet {
namespace {

/// Charsets whose ICU table is narrower than mail with that label needs. Message ids depend on this
/// table, so add new entries to `whatwg_labels` instead.
constexpr auto supersets = std::to_array<std::pair<const char*, const char*>>({
    {"us-ascii", "windows-1252"},
    {"iso-8859-1", "windows-1252"},
    {"iso-8859-9", "windows-1254"},
    {"tis-620", "windows-874"},
    {"iso-8859-11", "windows-874"},
    {"gb2312", "gb18030"},
    {"gb_2312-80", "gb18030"},
    {"gbk", "gb18030"},
    {"euc-kr", "windows-949"},
});

struct Charset {
  const char* icu_name = nullptr;
  std::u16string_view replaced{};      ///< Each of these characters in ICU's output
  std::u16string_view replacements{};  ///< is replaced by the one at the same index here.
};

/// The other labels on which ICU and https://encoding.spec.whatwg.org/#names-and-labels disagree.
/// Debian's ICU has no tables for ISO-8859-16 and KOI8-RU.
constexpr auto whatwg_labels = std::to_array<std::pair<std::string_view, Charset>>({
    {"utf-16 utf-16le ucs-2 iso-10646-ucs-2 unicode csunicode unicodefeff", {"UTF-16LE"}},
    {"utf-16be unicodefffe", {"UTF-16BE"}},
    {"big5 cn-big5 csbig5 x-x-big5", {"Big5-HKSCS"}},
    {"x-gbk", {"gb18030"}},
    {"koi", {"KOI8-R"}},
    {"koi8-u koi8-ru", {"KOI8-U", u"╝╬", u"ўЎ"}},
    {"x-mac-ukrainian", {"x-mac-cyrillic"}},
    {"csiso88596e csiso88596i", {"ISO-8859-6"}},
    {"csiso88598e csiso88598i logical visual", {"ISO-8859-8"}},
    {"iso-8859-16",
     {"ISO-8859-1", u"¡¢£¤¥¦¨ª¬®¯²³´µ¸¹º¼½¾¿ÃÅÐÑÕ×ØÝÞãåðñõ÷øýþ",
      u"ĄąŁ€„ŠšȘŹźŻČłŽ”žčșŒœŸżĂĆĐŃŐŚŰĘȚăćđńőśűęț"}},
    {"dos-874", {"windows-874"}},
    {"x-cp1250", {"windows-1250"}},
    {"x-cp1251", {"windows-1251"}},
    {"x-cp1252", {"windows-1252"}},
    {"x-cp1253", {"windows-1253"}},
    {"x-cp1254", {"windows-1254"}},
    {"x-cp1255", {"windows-1255"}},
    {"x-cp1256", {"windows-1256"}},
    {"x-cp1257", {"windows-1257"}},
    {"x-cp1258", {"windows-1258"}},
});

constexpr std::size_t max_utf8_bytes_per_utf16_unit = 3;

/// Returns ICU's canonical name for the alias `label`, or nullptr.
const char* get_canonical_name(const char* label) {
  UErrorCode status = U_ZERO_ERROR;
  return ucnv_getAlias(label, 0, &status);
}

const char* find_icu_superset(std::string_view label) {
  const char* name = get_canonical_name(std::string(ascii::trim(label)).c_str());
  if (name == nullptr) return nullptr;
  static const auto narrow_names = [] {
    std::array<std::string_view, supersets.size()> names;
    std::ranges::transform(supersets, names.begin(),
                           [](const auto& pair) { return get_canonical_name(pair.first); });
    return names;
  }();
  const auto* narrow = std::ranges::find(narrow_names, name);
  return narrow == narrow_names.end() ? name : supersets[narrow - narrow_names.begin()].second;
}

Charset find_whatwg_charset(std::string_view label) {
  label = ascii::trim(label);
  for (auto [labels, charset] : whatwg_labels) {
    while (!labels.empty()) {
      if (ascii::equals(label, ascii::take_until(labels, ' '))) return charset;
    }
  }
  return {};
}

/// Whether charset `name` may use ASCII bytes for other characters.
bool is_seven_bit_or_wide(std::string_view name) {
  return name.starts_with("ISO_2022") || name.starts_with("UTF-") || name == "HZ";
}

std::string_view convert_charset(std::string_view bytes, const Charset& charset,
                                 std::string& buffer) {
  const char* name = charset.icu_name;
  if (name == nullptr || (!is_seven_bit_or_wide(name) && ascii::is_ascii(bytes))) return bytes;

  icu::UnicodeString text(bytes.data(), static_cast<std::int32_t>(bytes.size()), name);
  if (text.isBogus() != 0) return bytes;  // ICU was built without this table.
  for (std::int32_t i = 0; !charset.replaced.empty() && i < text.length(); ++i) {
    const std::size_t index = charset.replaced.find(text[i]);
    if (index != std::u16string_view::npos) text.setCharAt(i, charset.replacements[index]);
  }
  buffer.resize(max_utf8_bytes_per_utf16_unit * text.length());
  icu::CheckedArrayByteSink sink(buffer.data(), static_cast<std::int32_t>(buffer.size()));
  text.toUTF8(sink);
  buffer.resize(sink.NumberOfBytesWritten());
  return buffer;
}

/// False for UTF-32 and EBCDIC, whose labels could hide text that clients display.
bool is_ascii_compatible(const char* name) {
  return icu::UnicodeString("Az 9", name) == icu::UnicodeString(u"Az 9");
}

Charset detect_charset(std::string_view bytes, std::string_view label) {
  if (has_utf16_bom(bytes)) return {"UTF-16"};
  if (label.empty() || ascii::equals(label, "utf-8") || strip_bom(bytes).size() < bytes.size() ||
      (ascii::is_one_of(label, {"us-ascii", "ascii", "ansi_x3.4-1968"}) && is_utf8(bytes))) {
    return {};
  }
  if (const Charset charset = find_whatwg_charset(label); charset.icu_name) return charset;
  const char* name = find_icu_superset(label);
  return {name && is_ascii_compatible(name) ? name : nullptr};
}

}  // namespace

const char* find_icu_charset(std::string_view label) {
  const char* name = find_icu_superset(label);
  return name ? name : find_whatwg_charset(label).icu_name;
}

std::string_view to_utf8(std::string_view bytes, std::string_view label, std::string& buffer,
                         ParserVersion version) {
  if (version == ParserVersion::current) {
    return strip_bom(convert_charset(bytes, detect_charset(bytes, label), buffer));
  }
  if (label.empty() || ascii::equals(label, "utf-8")) return bytes;
  return convert_charset(bytes, {find_icu_superset(label)}, buffer);
}

bool is_utf8(std::string_view bytes) {
  if (ascii::is_ascii(bytes)) return true;
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, bytes.data(), static_cast<std::int32_t>(bytes.size()),
                &status);
  return status != U_INVALID_CHAR_FOUND;
}

}  // namespace hamlet
