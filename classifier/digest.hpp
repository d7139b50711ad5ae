#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hamlet {

/// A message id: a hash of the author's content, identical in every database. A value type.
struct Digest {
  std::array<std::uint8_t, 16> bytes{};

  auto operator<=>(const Digest&) const = default;
};

/// Returns 32 lower-case hexadecimal digits.
std::string to_string(const Digest& digest);

/// Returns nullopt unless `hex` is 32 hexadecimal digits.
std::optional<Digest> parse_digest(std::string_view hex);

}  // namespace hamlet
