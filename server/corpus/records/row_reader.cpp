#include "server/corpus/records/row_reader.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "classifier/limits.hpp"
#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "server/corpus/limits.hpp"
#include "server/corpus/records/record.hpp"

namespace hamlet::corpus {
namespace {

/// libcsv always has a quote character. This byte never occurs in UTF-8.
constexpr unsigned char no_quote = 0xFF;
constexpr unsigned char strict_options = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL;
constexpr std::size_t feed_bytes = 256;
constexpr std::size_t cell_growth_bytes = 64 * 1024;

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// Includes the line ending.
std::string_view get_first_line(std::string_view text) {
  return text.substr(0, std::ranges::find_if(text, is_line_end) - text.begin() + 1);
}

}  // namespace

RowReader::RowReader(Input& input, Dialect dialect) : input_(input), dialect_(dialect) {
  csv_init(&parser_, strict_options);
  csv_set_delim(&parser_, dialect.delimiter);
  csv_set_blk_size(&parser_, cell_growth_bytes);
}

RowReader::~RowReader() { csv_free(&parser_); }

const Row* RowReader::read_row() {
  while (!input_.get_window().empty() || input_.read_more()) {
    if (input_.get_window().front() == '\n') {
      skip(1);
      continue;
    }
    row_.line = line_;
    row_.error.clear();
    row_.has_unpaired_quote = !parse_row(dialect_.has_quoting);
    if (row_.has_unpaired_quote) {
      const bool is_unclosed = length_ >= get_first_line(input_.get_window()).size();
      parse_row(false);
      // Tab-separated text often has no quoting. Elsewhere this may be part of a longer cell.
      if (is_unclosed && dialect_.delimiter != '\t')
        row_.error = "a quotation mark is never closed";
    }
    skip(length_);
    while (!row_.cells.empty() && ascii::trim(row_.cells.back()).empty()) row_.cells.pop_back();
    if (!row_.cells.empty() || !row_.error.empty()) return &row_;
  }
  return nullptr;
}

/// Parses the row that the window begins with. Returns false if a quotation mark is unpaired.
bool RowReader::parse_row(bool has_quoting) {
  csv_set_opts(&parser_, 0);
  csv_fini(&parser_, nullptr, nullptr, nullptr);
  csv_set_opts(&parser_, strict_options);
  csv_set_quote(&parser_, has_quoting ? '"' : no_quote);
  row_.cells.clear();
  has_row_ended_ = false;
  for (length_ = 0; !has_row_ended_;) {
    if (length_ == input_.get_window().size() && !input_.read_more()) {
      return csv_fini(&parser_, on_cell, on_row_end, this) == 0;
    }
    if (!feed_parser(get_first_line(input_.get_window().substr(length_, feed_bytes)))) return false;
    if (length_ > max_message_bytes) {
      row_.error = describe_size_limit();
      skip(std::exchange(length_, 0));
      parser_.entry_pos = std::min(parser_.entry_pos, parser_.spaces + 1);
    }
  }
  return true;
}

bool RowReader::feed_parser(std::string_view text) {
  const std::size_t consumed =
      csv_parse(&parser_, text.data(), text.size(), on_cell, on_row_end, this);
  length_ += consumed;
  if (consumed == text.size()) return true;
  if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
  if (parser_.quoted != 0) return false;
  // Strict parsing also rejects the harmless quotation mark in: a 5" disk.
  csv_set_opts(&parser_, 0);
  length_ += csv_parse(&parser_, text.substr(consumed).data(), 1, on_cell, on_row_end, this);
  csv_set_opts(&parser_, strict_options);
  return true;
}

void RowReader::skip(std::size_t count) {
  for (const char c : input_.get_window().substr(0, count)) {
    if (c == '\r' || (c == '\n' && !is_after_cr_)) ++line_;
    is_after_cr_ = c == '\r';
  }
  input_.skip(count);
}

void RowReader::on_cell(void* bytes, std::size_t size, void* self) {
  Row& row = static_cast<RowReader*>(self)->row_;
  if (!row.error.empty()) return;
  if (row.cells.size() < max_columns) {
    row.cells.emplace_back(static_cast<const char*>(bytes), size);
  } else if (size > 0) {
    row.error = format_text("more than {} columns", max_columns);
  }
}

void RowReader::on_row_end(int /*terminator*/, void* self) {
  static_cast<RowReader*>(self)->has_row_ended_ = true;
}

}  // namespace hamlet::corpus
