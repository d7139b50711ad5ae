#include <array>
#include <utility>

#include <doctest/doctest.h>

#include "classifier/mail/canonical.hpp"
#include "classifier/mail/message.hpp"

namespace hamlet {
namespace {

TEST_CASE("canonical: rewrites a line at any offset among canonical lines") {
  const std::string after(200, 'z');
  for (std::size_t length = 0; length < 200; ++length) {
    const std::string before = "a\n" + std::string(length, 'b') + '\n';
    const auto surround_line = [&](const char* line) { return (before + line).append(after); };
    for (const char* line : {"From x \n", "From x\r\n", ">>From x\n"}) {
      std::string buffer;
      CHECK(canonicalize_message(surround_line(line), buffer) == surround_line("From x\n"));
    }
  }
}

TEST_CASE("identity: keeps the ids of messages that the first release misparsed") {
  constexpr auto cases = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"570bfd84ce520c002275b8fe55546942", "Subject: =?x-gbk?B?t8k=?=\n\ntext"},
      {"53a4c79c025804cfbf784fd37de0c576", "Subject: =?us-ascii?Q?=D0=B4?=\n\ntext"},
      {"14d6081c68fda71d4cba52e943f641f4", "Subject: =?utf-32?Q?text?=\n\ntext"},
      {"bb8654f5d1c99ccdf4d4fc8a5f2605f4", "Subject: =?utf-8?Q?=EF=BB=BFhi?=\n\ntext"},
      {"f4b02179b8f479f2a4ef970c88dca550",
       "Subject: \xC4\xC1\nContent-Type: text/plain; charset=koi\n\ntext"},
      {"dd5cd7b30cca6ba055d86e002a0a8a12",
       "Subject: \xC4\xC1\nContent-Type: multipart/mixed; boundary=b\n\n--b junk\n"
       "Content-Type: text/plain; charset=koi8-r\n\none\n--b\n\ntwo"},
      {"bd24117e32eca021cee51862f25dd24e",
       "Subject: \xC4\xC1\nContent-Type: x/y; name=a.eml\n\n"
       "Content-Type: text/plain; charset=koi8-r\n\ntext"},
      {"efbd3f264b9334f0d4a4e628ea97ef3e",
       "Content-Type: text/plain; format=flowed; delsp=yes\n\nte \nxt"},
  });
  for (const auto& [id, message] : cases) {
    std::string buffer;
    LimitsReached limits;
    CHECK(to_string(parse_message(message, buffer, limits).id) == id);
  }
}

}  // namespace
}  // namespace hamlet
