#include "classifier/text/bidi_overrides.hpp"

#include <doctest/doctest.h>

#include "classifier/text/ascii.hpp"
#include "classifier/text/utf8.hpp"

namespace hamlet {
namespace {

/// In `pattern`, "{" represents U+202E and "}" U+202C, which would reorder this source file.
std::string resolve_pattern(BidiOverrideResolver& resolver, std::string_view pattern) {
  std::string text;
  for (const char c : pattern) {
    if (c == '{' || c == '}') {
      utf8::append_code_point(c == '{' ? 0x202E : 0x202C, text);
    } else {
      text += c;
    }
  }
  return std::string(ascii::trim(resolver.resolve_chunk(text)));
}

TEST_CASE("bidi overrides: reorders text into reading order") {
  for (const auto& [input, expected] : {
           std::pair{"buy {sllip paehc} now", "buy cheap pills now"},
           std::pair{"p{lli}s", "pills"},
           std::pair{"{(05) sllip\nnow", "pills (50)\nnow"},
           std::pair{"{e\u0301fac}", "cafe\u0301"},
           std::pair{"{שלום עולם!}", "שלום עולם!"},
           std::pair{"buy {sllip ש}", "buy ש pills"},
           std::pair{"مرحبا {sllip} بكم", "مرحبا pills بكم"},
       }) {
    BidiOverrideResolver resolver;
    CHECK(resolve_pattern(resolver, input) == std::string(expected));
  }
}

TEST_CASE("bidi overrides: an override continues across the chunks of a line") {
  BidiOverrideResolver resolver;
  CHECK(resolve_pattern(resolver, "{paehc") == "cheap");
  CHECK(resolve_pattern(resolver, "sllip\nnow") == "pills\nnow");
  CHECK(resolve_pattern(resolver, "today") == "today");
}

}  // namespace
}  // namespace hamlet
