#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "classifier/text/ascii.hpp"

namespace hamlet::html {

/// The case-insensitive hash of a tag, attribute, property or keyword, for use in a `switch`.
using NameHash = std::uint64_t;

/// FNV-1a.
constexpr NameHash hash_name(std::string_view text) {
  NameHash hash = 0xCBF29CE484222325;
  for (const char c : text) {
    hash = (hash ^ static_cast<unsigned char>(ascii::to_lower(c))) * 0x100000001B3;
  }
  return hash;
}

consteval NameHash operator""_name(const char* text, std::size_t size) {
  return hash_name({text, size});
}

}  // namespace hamlet::html
