#include "server/net/buffer.hpp"

#include <array>
#include <random>
#include <string>

#include <doctest/doctest.h>

#include "tests/support/errors.hpp"

namespace hamlet::net {
namespace {

std::string read_all(const Buffer& buffer) {
  std::array<char, 5000> scratch{};
  std::string all;
  while (all.size() < buffer.size()) all += buffer.read(all.size(), scratch);
  return all;
}

TEST_CASE("Buffer: preserves its contents and acquires and releases quota") {
  std::mt19937 random(6);
  for (int round = 0; round < 100; ++round) {
    BufferQuotas quotas{.memory = Quota(random() % 400'000)};
    {
      Buffer buffer(quotas, {.max_memory_bytes = random() % 400'000});
      buffer.reserve(random() % 200'000);
      std::string expected;
      for (char letter = 'a'; letter <= 'z'; ++letter) {
        const std::string chunk(random() % 10'000, letter);
        buffer.append(chunk);
        expected += chunk;
        REQUIRE(Buffer::quota_exempt_bytes + quotas.memory.get_used() + quotas.disk.get_used() >=
                expected.size());
      }
      CHECK(read_all(buffer) == expected);
      CHECK(buffer.view() == expected);
    }
    CHECK(quotas.memory.get_used() + quotas.disk.get_used() + quotas.files.get_used() == 0);
  }
}

TEST_CASE("Buffer: throws busy and keeps its contents when a disk or file quota is exhausted") {
  BufferQuotas small_disk{.disk = Quota(10)};
  BufferQuotas one_file{.files = Quota(1)};
  for (BufferQuotas* quotas : {&small_disk, &one_file}) {
    Buffer first(*quotas, {.max_memory_bytes = 4});
    Buffer second(*quotas, {.max_memory_bytes = 4});
    first.append("first");
    second.append("sec");
    CHECK(test::throws_error([&] { second.append("ondly"); }, ErrorCode::busy));
    CHECK(read_all(second) == "sec");
    first.clear();
    second.append("ondly");
    CHECK(second.view() == "secondly");
  }
}

TEST_CASE("Buffer: discards its contents on overflow") {
  BufferQuotas quotas;
  Buffer buffer(quotas, {.max_memory_bytes = 2, .max_total_bytes = 4});
  buffer.append("1234");
  CHECK_FALSE(buffer.has_overflowed());
  buffer.append("5");
  buffer.append("6");
  CHECK(buffer.has_overflowed());
  CHECK(buffer.size() == 0);
  CHECK(quotas.disk.get_used() == 0);
}

}  // namespace
}  // namespace hamlet::net
