#include "classifier/text/percent_encoding.hpp"

#include <doctest/doctest.h>

namespace hamlet {
namespace {

TEST_CASE("percent_decode: decodes each escape once") {
  CHECK(percent_decode("a%20b%2fc%2F") == "a b/c/");
  CHECK(percent_decode("caf%C3%A9") == "café");
  CHECK(percent_decode("%00") == std::string(1, '\0'));
  CHECK(percent_decode("%2541") == "%41");
  CHECK(percent_decode("%%41%4%41") == "%A%4A");
}

TEST_CASE("percent_decode: preserves invalid escapes and plus signs") {
  for (const std::string text : {"", "a+b", "%", "100%", "%4", "%4g", "%g4", "%-1", "a%\nb"}) {
    CHECK(percent_decode(text) == text);
  }
}

}  // namespace
}  // namespace hamlet
