#include "classifier/text/normalize.hpp"

#include <doctest/doctest.h>

namespace hamlet {
namespace {

std::string get_normalized(std::string_view text) {
  std::string out;
  normalize_text(text, out);
  return out;
}

TEST_CASE("normalize: applies NFKC and removes invisible characters") {
  CHECK(get_normalized("Pi\u200Bl\u00ADl\uFEFFs") == "Pills");
  CHECK(get_normalized("Ｐｉｌｌｓ\u3000𝐟𝐫𝐞𝐞\u00A0ﬁt") == "Pills free fit");
  CHECK(get_normalized("e\u200D\u0301") == "é");
  CHECK(get_normalized("ﾌﾟﾚｾﾞﾝﾄ") == "プレゼント");
}

TEST_CASE("normalize: maps small capitals and enclosed letters to ASCII") {
  CHECK(get_normalized("ᴄʜᴇᴀᴘ ᴘɪʟʟꜱ, ғʀᴇᴇ") == "cheap pills, free");
  CHECK(get_normalized("🅿🅸🅻🅻🆂 🅟🅘🅛🅛🅢 🄿🄸🄻🄻🅂 ⓟⓘⓛⓛⓢ ⒫⒤⒧⒧⒮") == "PILLS PILLS PILLS pills pills");
  CHECK(get_normalized("🇵🇮🇱🇱🇸 🇵\u200B🇮\u200B🇱\u200B🇱 from 🇫🇷") == "PILLS PILL from 🇫🇷");
}

TEST_CASE("normalize: removes decorative marks") {
  CHECK(get_normalized("p\u0336i\u0336l\u0336l\u0336s\u0336 \u03369\u0336") == "pills 9");
  CHECK(get_normalized("p\u0301\u0316i\u0308\u0489l\u0323\u035Cls café") == "pills café");
  CHECK(get_normalized("p\u0301i\u0301l\u0301l\u0301s\u0301") == "pills");
  CHECK(get_normalized("p\u073Fi\u0E49l\u05B0l\u20DDs") == "pills");
  CHECK(get_normalized("м\u0332о\u0332й\u0332") == "мой");
}

TEST_CASE("normalize: limits consecutive combining marks") {
  std::string stacked = "ש";
  for (int i = 0; i < 1000; ++i) stacked += "\u05B0\u200B";
  CHECK(get_normalized(stacked + "ש\u05B0").size() == 2 + 8 * 2 + 4);
}

TEST_CASE("normalize: replaces confusables in Latin text") {
  CHECK(get_normalized("Ch\u0435\u0430\u0440 V\u0406AGRA fr\u03BFm") == "Cheap VIAGRA from");
  CHECK(get_normalized("get \u0430 \u0441\u043E\u0440\u0443") == "get a copy");
  CHECK(get_normalized("\u03F2ash") == "cash");
  CHECK(get_normalized("ca\u057Dgh\u0442 \u0578\u0585w") == "caught now");
  CHECK(get_normalized("\u13DF\u13AA\u13DA\u13BB vi\u0251\u0261ra l\u05E1an") ==
        "CASH viagra loan");
}

TEST_CASE("normalize: preserves non-Latin and accented text") {
  for (const auto* text : {"Сор и роса на траве, а у нас Windows", "Το και ο καλός κόσμος", "оса",
                           "սա օր է Windows", "שָׁלוֹם וWindows", "the letter ו or ه", "مَرْحَبًا اه",
                           "हिन्दी में लिखें Windows", "ฟรีวันนี้", "Tiếng Việt được", "ılık říší"}) {
    CHECK(get_normalized(text) == text);
  }
  CHECK(get_normalized("Tie\u0302\u0301ng Vie\u0323\u0302t đu\u031Bo\u031B\u0323c") ==
        "Tiếng Việt được");
}

TEST_CASE("normalize: replaces ill-formed bytes with U+FFFD") {
  CHECK(get_normalized("a\xFF-\xE6\x97") == "a\uFFFD-\uFFFD");
}

}  // namespace
}  // namespace hamlet
