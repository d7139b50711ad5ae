#include "server/service/model_name.hpp"

#include <cstdint>

#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include "classifier/text/format.hpp"
#include "storage/error.hpp"

namespace hamlet::service {
namespace {

/// Controls, invisible formatting, white space, and the U+FFFD that stands for bad UTF-8.
bool is_forbidden(UChar32 character) {
  return (U_GET_GC_MASK(character) & (U_GC_CC_MASK | U_GC_CF_MASK | U_GC_Z_MASK)) != 0 ||
         character == 0xFFFD;
}

void check_length(std::string_view name) {
  if (name.empty() || name.size() > max_model_name_bytes) {
    throw Error(ErrorCode::invalid_argument,
                format_text("`model` must be a name of 1 to {} bytes, such as an address. Leave "
                            "it out for the shared model.",
                            max_model_name_bytes));
  }
}

}  // namespace

ModelName::ModelName(std::string_view as_typed) : name_() {
  check_length(as_typed);
  auto text = icu::UnicodeString::fromUTF8(as_typed);
  for (std::int32_t at = 0; at < text.length(); at = text.moveIndex32(at, 1)) {
    if (is_forbidden(text.char32At(at))) {
      throw Error(ErrorCode::invalid_argument,
                  "`model` must be UTF-8 with no spaces or control characters, such as "
                  "ann@example.org.");
    }
  }
  text.foldCase().toUTF8String(name_);
  check_length(name_);
}

}  // namespace hamlet::service
