#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "server/corpus/reader.hpp"
#include "server/corpus/records/row_reader.hpp"

namespace hamlet::corpus {

/// The strength of the evidence that a text is a table of messages, and not prose with commas.
enum class Evidence : std::uint8_t { none, plausible, header, labels };

/// The index of the column for each role in a table.
struct Columns {
  std::uint64_t header_line = 0;  ///< Is 0 with no header.
  std::size_t width = 0;
  std::optional<std::size_t> label{};
  std::optional<std::size_t> text{};
  std::optional<std::size_t> subject{};
  std::optional<std::size_t> from{};
  std::optional<std::size_t> html{};
  std::string label_name{};
  Evidence evidence = Evidence::none;
  std::string error{};  ///< An ambiguity that an option must resolve, or empty.
};

/// `rows` are the first of a table. It uses `options`, then the header's names, then the values.
Columns find_columns(std::span<const Row> rows, const Options& options);

}  // namespace hamlet::corpus
