#pragma once

#include <string_view>

#include "server/corpus/bytes/input.hpp"
#include "server/corpus/records/columns.hpp"
#include "server/corpus/records/record.hpp"

namespace hamlet::corpus {

struct TableLayout {
  Dialect dialect{};
  Columns columns{};
};

/// Returns the most probable layout of the table that starts with `head`, which is UTF-8.
TableLayout find_table_layout(std::string_view head, const Options& options);

/// Visits each row below the header. `input` is UTF-8. Throws Error if the columns are ambiguous.
void read_table(Input& input, const Options& options, const RecordVisitor& visit);

}  // namespace hamlet::corpus
