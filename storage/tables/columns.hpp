#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <optional>
#include <string>
#include <vector>

#include "classifier/digest.hpp"
#include "classifier/label.hpp"
#include "classifier/mail/recipients.hpp"
#include "storage/sql/connection.hpp"

/// Conversions between C++ values and columns.
namespace hamlet::storage {

static_assert(std::endian::native == std::endian::little, "token sets are stored little-endian");

inline Value to_value(std::optional<Label> label) {
  return label ? Value(get_name(*label)) : Value();
}

inline Value to_value(const Digest& id) {
  return Blob{{reinterpret_cast<const char*>(id.bytes.data()), id.bytes.size()}};
}

/// For an array of tokens or revisions.
template <std::integral Integer>
Value to_value(const std::vector<Integer>& values) {
  return Blob{{reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Integer)}};
}

inline Value to_value(std::optional<std::int64_t> number) {
  return number ? Value(*number) : Value();
}

/// 1 or NULL, so that a newly added column reads as false.
inline Value to_flag(bool is_set) { return is_set ? Value(std::int64_t{1}) : Value(); }

/// The names of an enumeration's values, in their order.
template <typename Enum, std::size_t size>
struct EnumNames {
  std::array<std::string_view, size> names;

  Value to_value(std::optional<Enum> value) const {
    return value ? Value(names.at(static_cast<std::size_t>(*value))) : Value();
  }
  std::optional<Enum> parse(std::string_view name) const {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) return std::nullopt;
    return static_cast<Enum>(found - names.begin());
  }
};

inline constexpr EnumNames<LabelSource, 3> source_names{"taught", "correction", "provisional"};

inline Digest read_digest(const Row& row, std::string_view column) {
  Digest id;
  const std::string_view bytes = row.get_bytes(column);
  if (bytes.size() != id.bytes.size())
    throw make_corruption_error("a message's id has the wrong length");
  std::ranges::copy(bytes, reinterpret_cast<char*>(id.bytes.data()));
  return id;
}

inline std::optional<DomainHash> read_domain(const Row& row) {
  constexpr DomainHash bare_text_in_format_2 = -1;
  const std::optional<DomainHash> domain = row.find_integer("origin");
  return domain == bare_text_in_format_2 ? no_domain : domain;
}

template <std::integral Integer>
void read_array(const Row& row, std::string_view column, std::vector<Integer>& values) {
  const std::string_view bytes = row.get_bytes(column);
  if (row.is_null(column) || bytes.size() % sizeof(Integer) != 0) {
    throw make_corruption_error("the column " + std::string(column) + " is missing or truncated");
  }
  values.resize(bytes.size() / sizeof(Integer));
  bytes.copy(reinterpret_cast<char*>(values.data()), bytes.size());
}

}  // namespace hamlet::storage
