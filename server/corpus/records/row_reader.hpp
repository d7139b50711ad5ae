#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <csv.h>

#include "server/corpus/bytes/input.hpp"

namespace hamlet::corpus {

struct Dialect {
  char delimiter = ',';
  bool has_quoting = true;  ///< If false, a quotation mark is literal text.
};

struct Row {
  std::uint64_t line = 0;
  std::vector<std::string> cells{};  ///< Without trailing empty cells.
  bool has_unpaired_quote = false;   ///< It was parsed again without quoting.
  std::string error{};

  std::string_view get_cell(std::size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view();
  }
};

/// Reads the rows of a table with libcsv. An unpaired quotation mark affects only its own row.
/// Not thread-safe.
class RowReader {
 public:
  RowReader(Input& input, Dialect dialect);
  ~RowReader();
  RowReader(const RowReader&) = delete;
  RowReader& operator=(const RowReader&) = delete;

  /// Returns the next non-empty row, valid until the next call, or null at the end.
  const Row* read_row();

 private:
  bool parse_row(bool has_quoting);
  bool feed_parser(std::string_view text);
  void skip(std::size_t count);
  static void on_cell(void* bytes, std::size_t size, void* self);
  static void on_row_end(int terminator, void* self);

  Input& input_;
  Dialect dialect_;
  csv_parser parser_{};
  Row row_;
  bool has_row_ended_ = false;
  std::size_t length_ = 0;  ///< Of the part of the window that the parser has seen.
  std::uint64_t line_ = 1;
  bool is_after_cr_ = false;
};

}  // namespace hamlet::corpus
