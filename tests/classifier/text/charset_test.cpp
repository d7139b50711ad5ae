#include "classifier/text/charset.hpp"

#include <doctest/doctest.h>

namespace hamlet {
namespace {

using namespace std::string_view_literals;

std::string convert_to_utf8(std::string_view bytes, std::string_view label) {
  std::string buffer;
  return std::string(to_utf8(bytes, label, buffer));
}

TEST_CASE("charset: a label selects its superset") {
  CHECK(convert_to_utf8("\x80\x93", "ISO-8859-1") == "€“");
  CHECK(convert_to_utf8("\xE9", "us-ascii") == "é");
  CHECK(convert_to_utf8("\xE9\x46", "gb2312") == "镕");
  CHECK(convert_to_utf8("\x8C\x63", "euc-kr") == "똠");
  CHECK(convert_to_utf8("\x8C\x63", "ks_c_5601-1987") == "똠");
  CHECK(convert_to_utf8("\x87\x40", "Shift_JIS") == "①");
  CHECK(convert_to_utf8("\x1B$B-!\x1B(B", "iso-2022-jp") == "①");
  CHECK(convert_to_utf8("+AOk-", "utf-7") == "é");
  CHECK(convert_to_utf8("é", "no-such-charset") == "é");
}

TEST_CASE("charset: supports the WHATWG labels that ICU lacks") {
  CHECK(convert_to_utf8("\xB7\xC9", "x-gbk") == "飞");
  CHECK(convert_to_utf8("\xA4\xA4", "cn-big5") == "中");
  CHECK(convert_to_utf8("\xC4\xC1", "KOI") == "да");
  CHECK(convert_to_utf8("\xA6\xAE", "koi8-ru") == "іў");
  CHECK(convert_to_utf8("\xE4\xE0", "x-cp1251") == "да");
  CHECK(convert_to_utf8("\xBA\xFE\xE2", "iso-8859-16") == "șțâ");
  CHECK(convert_to_utf8("\xF9", "logical") == "ש");
  CHECK(convert_to_utf8("\xA1", "dos-874") == "ก");
  CHECK(convert_to_utf8("h\0i\0"sv, "utf-16") == "hi");
  CHECK(convert_to_utf8("\0h\0i"sv, "unicodeFFFE") == "hi");
}

TEST_CASE("charset: a byte-order mark overrides the label") {
  CHECK(convert_to_utf8("\xEF\xBB\xBFé", "koi8-r") == "é");
  CHECK(convert_to_utf8("\xFF\xFEh\0i\0"sv, "utf-8") == "hi");
  CHECK(convert_to_utf8("\xFE\xFF\0h\0i"sv, "") == "hi");
}

TEST_CASE("charset: valid UTF-8 labelled us-ascii is unchanged") {
  CHECK(convert_to_utf8("да", "US-ASCII") == "да");
}

TEST_CASE("charset: ignores a label that is not ASCII-compatible") {
  for (const auto* label : {"utf-32", "UTF-32LE", "ucs-4", "cp037", "ibm500", "bocu-1"}) {
    CHECK_MESSAGE(convert_to_utf8("cheap pills", label) == "cheap pills", label);
  }
}

}  // namespace
}  // namespace hamlet
