#pragma once

#include "server/corpus/labels/label_resolver.hpp"
#include "server/corpus/source_walker.hpp"

namespace hamlet::corpus {

/// The second pass. Passes each record of a source to `visitor`, as a message or as a skipped item.
/// It does not report progress.
void emit_messages(SourceWalker& walker, LabelResolver& resolver, const Options& options,
                   const Visitor& visitor);

}  // namespace hamlet::corpus
