#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace hamlet {

/// The seeded hash of one feature of a message, such as a word, a bigram or a link's host. Its two
/// low bits are its Section, so it is never all ones.
using Token = std::uint64_t;

/// Header and body tokens are scored separately.
enum class Section : std::uint8_t { header, body };

inline constexpr std::size_t section_count = 2;

template <typename T>
using PerSection = std::array<T, section_count>;

constexpr Token make_token(std::uint64_t hash, Section section) {
  return (hash & ~Token{3}) | static_cast<Token>(section);
}

constexpr std::size_t get_section(Token token) { return token % section_count; }

/// Stored with each message. Increment it when a message may yield different tokens. The meaning of
/// an existing token must never change.
inline constexpr int tokenizer_version = 2;

}  // namespace hamlet
