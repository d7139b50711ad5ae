#include "server/corpus/bytes/decode.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include "classifier/text/ascii.hpp"
#include "classifier/text/charset.hpp"
#include "classifier/text/format.hpp"

namespace hamlet::corpus {
namespace {

const char* get_icu_name(std::string_view charset) {
  const char* name = charset.empty() ? "UTF-8" : find_icu_charset(charset);
  if (name != nullptr) return name;
  throw Error(ErrorCode::invalid_input,
              format_text("`charset` {} is unknown: use a name such as windows-1252 or shift_jis",
                          quote_excerpt(charset)));
}

bool is_failure(UErrorCode status) { return status > U_ZERO_ERROR; }

icu::LocalUConverterPointer open_strict_converter(const char* name) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(name, &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  if (is_failure(status))
    throw Error(ErrorCode::service_unavailable, format_text("ICU cannot convert from {}", name));
  return converter;
}

class CharsetDecoder {
 public:
  CharsetDecoder(Input& encoded, const char* charset)
      : encoded_(encoded), charset_(charset), from_(open_strict_converter(charset)) {}

  std::size_t read_some(std::span<char> output) {
    char* out = output.data();
    while (out == output.data() && !is_finished_)
      convert_window(out, output.data() + output.size());
    line_ += std::count(output.data(), out, '\n');
    if (out != output.data() || !is_failure(status_)) return out - output.data();
    throw encoded_.make_error(
        ErrorCode::invalid_input,
        format_text("is not {} text at line {}: name its encoding with `charset`, "
                    "such as windows-1252 or shift_jis, or save it as UTF-8",
                    charset_, line_));
  }

 private:
  void convert_window(char*& out, const char* out_end) {
    const bool is_at_end = encoded_.get_window().empty() && !encoded_.read_more();
    const std::string_view bytes = is_at_end ? "" : encoded_.get_window();
    const char* in = bytes.data();
    status_ = U_ZERO_ERROR;
    ucnv_convertEx(to_.getAlias(), from_.getAlias(), &out, out_end, &in, in + bytes.size(),
                   pivot_.data(), &pivot_read_, &pivot_write_, pivot_.data() + pivot_.size(), 0,
                   static_cast<UBool>(is_at_end), &status_);
    encoded_.skip(in - bytes.data());
    is_finished_ = status_ != U_BUFFER_OVERFLOW_ERROR && (is_at_end || is_failure(status_));
  }

  Input& encoded_;
  const char* charset_;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_ = open_strict_converter("UTF-8");
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_write_ = pivot_.data();
  UErrorCode status_ = U_ZERO_ERROR;
  bool is_finished_ = false;
  std::uint64_t line_ = 1;
};

}  // namespace

void check_charset(std::string_view charset) { get_icu_name(charset); }

Input open_as_utf8(Input& encoded, std::string_view charset) {
  const std::string_view start = encoded.peek(3);
  const std::size_t utf8_bom = start.size() - strip_bom(start).size();
  encoded.skip(utf8_bom);
  const char* name = has_utf16_bom(start) ? "UTF-16" : get_icu_name(utf8_bom > 0 ? "" : charset);
  return {encoded.get_name(), [decoder = std::make_shared<CharsetDecoder>(encoded, name)](
                                  std::span<char> output) { return decoder->read_some(output); }};
}

std::string normalize_nfkc(std::string_view text) {
  if (ascii::is_ascii(text)) return std::string(text);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* nfkc = icu::Normalizer2::getNFKCInstance(status);
  if (is_failure(status))
    throw Error(ErrorCode::service_unavailable, "ICU has no normalization data");
  std::string normalized;
  return nfkc->normalize(icu::UnicodeString::fromUTF8(text), status).toUTF8String(normalized);
}

std::string make_printable(std::string_view bytes, std::size_t max_bytes) {
  std::string text(bytes.substr(0, max_bytes));
  if (!is_utf8(text)) icu::UnicodeString::fromUTF8(std::exchange(text, {})).toUTF8String(text);
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (byte < 0x20 || byte == 0x7F) text[i] = '?';
    // U+0080 to U+009F, the C1 controls, which terminals also interpret.
    if (byte == 0xC2 && static_cast<unsigned char>(text[i + 1]) < 0xA0) text.replace(i, 2, "?");
  }
  if (bytes.size() > max_bytes) text += "...";
  return text;
}

std::string quote_excerpt(std::string_view bytes) { return '"' + make_printable(bytes, 40) + '"'; }

}  // namespace hamlet::corpus
