#include "server/corpus/records/columns.hpp"

#include <array>

#include "classifier/text/format.hpp"
#include "server/corpus/bytes/decode.hpp"
#include "server/corpus/labels/label_text.hpp"
#include "server/corpus/records/record.hpp"
#include "server/corpus/words.hpp"

namespace hamlet::corpus {
namespace {

constexpr std::size_t max_title_rows = 20;
constexpr std::size_t max_column_name_bytes = 40;
constexpr std::array roles{Role::label, Role::text, Role::subject, Role::from, Role::html};

bool is_label_word(std::string_view cell) { return parse_label_word(cell).has_value(); }
bool is_boolean(std::string_view cell) { return parse_boolean(cell).has_value(); }
bool has_letters(std::string_view cell) { return std::ranges::any_of(cell, is_word_byte); }

bool is_prose(std::string_view cell) {
  return has_letters(cell) && (cell.contains(' ') || !ascii::is_ascii(cell));
}

/// Lines of prose begin with "Yes," and "No,".
bool is_unambiguous_boolean(std::string_view cell) {
  return is_boolean(cell) && !is_one_of(cell, {"yes", "no"});
}

template <typename Predicate>
std::size_t count_cells(std::span<const Row> rows, std::size_t column, Predicate predicate) {
  return std::ranges::count_if(rows,
                               [&](const Row& row) { return predicate(row.get_cell(column)); });
}

template <typename Predicate>
bool is_majority(std::span<const Row> rows, std::size_t column, Predicate predicate) {
  return !rows.empty() && 2 * count_cells(rows, column, predicate) >= rows.size();
}

/// Whether rows[index] contains a label. "spam" above a column of 1 and 0 is that column's name.
bool is_labelled(std::span<const Row> rows, std::size_t index) {
  for (std::size_t column = 0; column < rows[index].cells.size(); ++column) {
    const std::string_view cell = rows[index].cells[column];
    if (is_unambiguous_boolean(cell) && is_majority(rows.subspan(index), column, is_boolean)) {
      return true;
    }
    if (is_label_word(cell) && is_majority(rows.subspan(index), column, is_label_word) &&
        !is_majority(rows.subspan(index + 1), column, is_boolean)) {
      return true;
    }
  }
  return false;
}

bool has_short_cells(const Row& row) {
  return row.cells.size() > 1 && std::ranges::all_of(row.cells, [](std::string_view cell) {
           return cell.size() <= max_column_name_bytes && split_words(cell).size() <= 2;
         });
}

/// Of the rows above the first label, returns the one with most known column names, else the last
/// if its cells are short, else null.
const Row* find_header(std::span<const Row> rows, const Options& options) {
  const Row* header = nullptr;
  std::ptrdiff_t max_name_count = 0;
  for (std::size_t index = 0; index < std::min(rows.size(), max_title_rows); ++index) {
    if (rows[index].cells.size() > 1 && is_labelled(rows, index)) {
      if (header != nullptr || index == 0) return header;
      return has_short_cells(rows[index - 1]) ? &rows[index - 1] : nullptr;
    }
    const auto name_count = std::ranges::count_if(rows[index].cells, [&](std::string_view cell) {
      return std::ranges::any_of(
          roles, [&](Role role) { return match_column_name(cell, role, options) != Match::none; });
    });
    if (name_count > max_name_count) {
      header = &rows[index];
      max_name_count = name_count;
    }
  }
  const bool starts_with_names =
      !rows.empty() && has_short_cells(rows.front()) &&
      std::ranges::all_of(rows.front().cells, has_letters) &&
      2 * std::ranges::count_if(rows, has_short_cells) <= std::ssize(rows);
  return header == nullptr && starts_with_names ? &rows.front() : header;
}

class ColumnFinder {
 public:
  ColumnFinder(std::span<const Row> rows, const Options& options)
      : options_(options), header_(find_header(rows, options)), data_(rows) {
    if (header_ != nullptr) {
      data_ = rows.subspan(header_ - rows.data() + 1);
      columns_.header_line = header_->line;
      columns_.width = header_->cells.size();
    } else {
      while (2 * count_wider_rows(columns_.width) > rows.size()) ++columns_.width;
    }
  }

  Columns find_columns() && {
    columns_.label =
        find_best(Role::label, [this](std::size_t column) { return rank_as_label(column); });
    if (columns_.label) columns_.label_name = get_column_name(*columns_.label);
    columns_.subject = find_best_by_name(Role::subject);
    columns_.from = find_best_by_name(Role::from);
    columns_.html = find_best_by_name(Role::html);
    columns_.text =
        find_best(Role::text, [this](std::size_t column) { return rank_as_text(column); });
    columns_.evidence = rate_evidence();
    if (!columns_.text && !columns_.subject && !columns_.html && columns_.error.empty()) {
      columns_.error = "has no column of text: name it, or give its number, with `text_column`";
    }
    return std::move(columns_);
  }

 private:
  std::size_t count_wider_rows(std::size_t width) const {
    return std::ranges::count_if(data_, [&](const Row& row) { return row.cells.size() > width; });
  }

  std::string_view get_column_name(std::size_t column) const {
    return header_ != nullptr ? header_->get_cell(column) : "";
  }

  Match match_column(std::size_t column, Role role) const {
    return match_column_name(get_column_name(column), role, options_);
  }

  std::string describe_column(std::size_t column) const {
    return get_column_name(column).empty() ? std::to_string(column + 1)
                                           : quote_excerpt(get_column_name(column));
  }

  int rank_as_label(std::size_t column) const {
    const Match name_match = match_column(column, Role::label);
    if (is_majority(data_, column, is_label_word)) return name_match == Match::none ? 4 : 5;
    const bool has_booleans = is_majority(data_, column, is_boolean);
    if (name_match == Match::strong) return has_booleans ? 3 : 1;
    if (name_match == Match::weak) {
      return has_booleans || count_cells(data_, column, is_label_word) > 0 ? 2 : 0;
    }
    // Under a name such as "read", 1 and 0 mean something else.
    return header_ == nullptr && is_majority(data_, column, is_unambiguous_boolean) ? 1 : 0;
  }

  int rank_as_text(std::size_t column) const {
    for (const auto& assigned : {columns_.label, columns_.subject, columns_.from, columns_.html}) {
      if (column == assigned) return 0;
    }
    const Match name_match = match_column(column, Role::text);
    if (name_match == Match::strong) return 4;
    if (is_majority(data_, column, is_prose)) return name_match == Match::weak ? 3 : 2;
    const bool is_last_resort = !columns_.subject && !columns_.html;
    return is_last_resort && is_majority(data_, column, has_letters) ? 1 : 0;
  }

  std::optional<std::size_t> find_best_by_name(Role role) {
    return find_best(
        role, [&](std::size_t column) { return static_cast<int>(match_column(column, role)); });
  }

  template <typename Rank>
  std::optional<std::size_t> find_best(Role role, Rank get_rank) {
    if (!get_configured_column(role, options_).empty()) return find_configured(role);
    std::vector<int> ranks(columns_.width);
    for (std::size_t column = 0; column < ranks.size(); ++column) ranks[column] = get_rank(column);
    const auto top = std::ranges::max_element(ranks);
    if (top == ranks.end() || *top == 0) return std::nullopt;
    const auto tie = std::find(top + 1, ranks.end(), *top);
    if (tie != ranks.end() && role != Role::from && role != Role::html) {
      columns_.error = format_text("has columns {} and {} that both match: choose with `{}`",
                                   describe_column(top - ranks.begin()),
                                   describe_column(tie - ranks.begin()), get_option_name(role));
    }
    return top - ranks.begin();
  }

  std::optional<std::size_t> find_configured(Role role) {
    const std::string_view choice = get_configured_column(role, options_);
    for (std::size_t column = 0; column < columns_.width; ++column) {
      if (match_column(column, role) == Match::configured || choice == std::to_string(column + 1)) {
        return column;
      }
    }
    columns_.error = format_text(
        "has no column {}: give `{}` a name from the header, or a number "
        "counted from 1",
        quote_excerpt(choice), get_option_name(role));
    return std::nullopt;
  }

  Evidence rate_evidence() const {
    const bool has_text = columns_.text || columns_.subject || columns_.html;
    if (columns_.label && has_text && has_labels(*columns_.label)) return Evidence::labels;
    const bool has_text_name =
        columns_.subject || columns_.html ||
        (columns_.text && match_column(*columns_.text, Role::text) >= Match::strong);
    if (!has_text_name) return columns_.width > 1 ? Evidence::plausible : Evidence::none;
    const std::size_t full_row_count =
        count_wider_rows(columns_.width - 1) - count_wider_rows(columns_.width);
    const bool is_grid = columns_.width > 1 && 2 * full_row_count > data_.size();
    return is_grid || columns_.label ? Evidence::header : Evidence::plausible;
  }

  bool has_labels(std::size_t column) const {
    if (match_column(column, Role::label) != Match::none) return !data_.empty();
    const std::size_t min_count = header_ != nullptr ? 1 : 2;
    return count_cells(data_, column, is_label_word) + count_cells(data_, column, is_boolean) >=
           min_count;
  }

  const Options& options_;
  const Row* header_;
  std::span<const Row> data_;
  Columns columns_;
};

}  // namespace

Columns find_columns(std::span<const Row> rows, const Options& options) {
  return ColumnFinder(rows, options).find_columns();
}

}  // namespace hamlet::corpus
