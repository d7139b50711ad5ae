#include "server/corpus/records/table.hpp"

#include <algorithm>
#include <tuple>

#include "server/corpus/limits.hpp"

namespace hamlet::corpus {
namespace {

constexpr std::size_t max_sample_rows = 1000;

std::vector<Row> read_sample_rows(std::string_view head, Dialect dialect) {
  Input input("", Bytes::from_memory(head));
  RowReader reader(input, dialect);
  std::vector<Row> sample;
  while (const Row* row = sample.size() < max_sample_rows ? reader.read_row() : nullptr) {
    sample.push_back(*row);
  }
  return sample;
}

/// `head` may end inside a long quoted cell. A closing quotation mark keeps that one cell.
std::string close_open_quote(std::string_view head) {
  std::string closed(head.substr(0, head_bytes));
  if (head.size() >= head_bytes && std::ranges::count(closed, '"') % 2 == 1) closed += '"';
  return closed;
}

TableLayout infer_layout(char delimiter, std::string_view head, const Options& options) {
  Dialect dialect{.delimiter = delimiter};
  std::vector<Row> sample = read_sample_rows(head, dialect);
  // A writer that quotes cells leaves no unpaired quotation marks, so all of these are literal.
  if (delimiter == '\t' && std::ranges::any_of(sample, &Row::has_unpaired_quote)) {
    dialect.has_quoting = false;
    sample = read_sample_rows(head, dialect);
  }
  return {dialect, find_columns(sample, options)};
}

/// Cells after the last column are the rest of a text with unquoted delimiters.
std::string join_trailing_cells(const Row& row, std::size_t first, char delimiter) {
  std::string text = row.cells[first];
  for (const std::string& cell : std::span(row.cells).subspan(first + 1)) {
    text += delimiter;
    if (delimiter != '\t') text += ' ';
    text += cell;
  }
  return text;
}

void visit_row(const Row& row, const TableLayout& layout, const RecordVisitor& visit) {
  const Columns& columns = layout.columns;
  const auto get_cell = [&row](std::optional<std::size_t> column) {
    return column ? row.get_cell(*column) : std::string_view();
  };
  Record record{.unit = Location::Unit::line,
                .number = row.line,
                .fields = {.from = get_cell(columns.from),
                           .subject = get_cell(columns.subject),
                           .text = get_cell(columns.text),
                           .html = get_cell(columns.html)},
                .label_column = columns.label_name,
                .error = row.error};
  if (columns.label) record.label = get_cell(columns.label);
  std::string long_text;
  if (row.cells.size() > columns.width && columns.text == columns.width - 1) {
    long_text = join_trailing_cells(row, *columns.text, layout.dialect.delimiter);
    record.fields.text = long_text;
  } else if (row.cells.size() > columns.width && columns.header_line > 0) {
    record.error = "more cells than the header has: put its text in quotation marks";
  }
  if (record.error.empty() && is_blank(record.fields)) record.error = "no text";
  visit(record);
}

}  // namespace

TableLayout find_table_layout(std::string_view head, const Options& options) {
  const std::string sample = close_open_quote(head);
  const auto get_rank = [](const TableLayout& layout) {
    const Columns& columns = layout.columns;
    return std::tuple(columns.evidence, columns.header_line > 0, columns.error.empty());
  };
  TableLayout best = infer_layout(',', sample, options);
  for (const char delimiter : {'\t', ';', '|'}) {
    if (!sample.contains(delimiter)) continue;
    TableLayout layout = infer_layout(delimiter, sample, options);
    if (get_rank(layout) > get_rank(best)) best = std::move(layout);
  }
  return best;
}

void read_table(Input& input, const Options& options, const RecordVisitor& visit) {
  const TableLayout layout = find_table_layout(input.peek(head_bytes), options);
  if (!layout.columns.error.empty()) {
    input.throw_if_failed();
    throw input.make_error(ErrorCode::invalid_input, layout.columns.error);
  }
  RowReader reader(input, layout.dialect);
  while (const Row* row = reader.read_row()) {
    if (row->line > layout.columns.header_line) visit_row(*row, layout, visit);
  }
}

}  // namespace hamlet::corpus
