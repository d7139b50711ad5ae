#include "classifier/text/bidi_overrides.hpp"

#include <unicode/ubidi.h>
#include <unicode/unistr.h>

#include "classifier/text/ascii.hpp"

namespace hamlet {
namespace {

constexpr char16_t right_to_left_override = 0x202E;
constexpr char16_t pop_directional_formatting = 0x202C;

bool has_override(std::string_view text) {
  // NOLINTNEXTLINE(misc-misleading-bidirectional)
  return text.contains("\xE2\x80\xAE");
}

/// Reorders `line` to visual order and then back to logical order, which restores genuine Hebrew
/// and Arabic.
void reorder_line(icu::UnicodeString& line) {
  const icu::LocalUBiDiPointer bidi(ubidi_open());
  UBiDiLevel level = UBIDI_DEFAULT_LTR;
  for (const auto mode : {UBIDI_REORDER_DEFAULT, UBIDI_REORDER_INVERSE_LIKE_DIRECT}) {
    UErrorCode status = U_ZERO_ERROR;
    ubidi_setReorderingMode(bidi.getAlias(), mode);
    ubidi_setPara(bidi.getAlias(), line.getBuffer(), line.length(), level, nullptr, &status);
    level = ubidi_getParaLevel(bidi.getAlias());
    icu::UnicodeString reordered;
    reordered.releaseBuffer(ubidi_writeReordered(
        bidi.getAlias(), reordered.getBuffer(line.length()), line.length(),
        UBIDI_KEEP_BASE_COMBINING | UBIDI_DO_MIRRORING | UBIDI_REMOVE_BIDI_CONTROLS, &status));
    line = std::move(reordered);
  }
}

}  // namespace

std::string_view BidiOverrideResolver::resolve_chunk(std::string_view text) {
  if (!is_open_ && !has_override(text)) return text;
  buffer_.clear();
  const bool ends_with_newline = text.ends_with('\n');
  while (!text.empty()) {
    auto line = icu::UnicodeString::fromUTF8(ascii::take_until(text, '\n'));
    if (is_open_) line.insert(0, right_to_left_override);
    const std::int32_t last_override = line.lastIndexOf(right_to_left_override);
    is_open_ = text.empty() && !ends_with_newline &&
               last_override > line.lastIndexOf(pop_directional_formatting);
    if (last_override >= 0) reorder_line(line);
    line.toUTF8String(buffer_) += '\n';
  }
  return buffer_;
}

}  // namespace hamlet
