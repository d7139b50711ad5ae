#pragma once

#include "server/corpus/bytes/input.hpp"
#include "server/corpus/format_detection.hpp"
#include "server/corpus/records/record.hpp"
#include "server/corpus/source_file.hpp"

namespace hamlet::corpus {

/// Splits `input`, the content of `file`, into records. A file that cannot be used gives one record
/// with an error. That error is thrown instead if the file is Selection::sole, or if the caller
/// named the file and its format is unsupported.
void parse_file(const SourceFile& file, Input& input, DetectedFormat detected,
                const Options& options, const RecordVisitor& visit);

}  // namespace hamlet::corpus
