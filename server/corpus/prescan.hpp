#pragma once

#include "server/corpus/labels/label_resolver.hpp"
#include "server/corpus/source_walker.hpp"

namespace hamlet::corpus {

/// The first pass. Shows `resolver` every index and path of a source, and throws the errors that
/// must precede the first message. It does not split an mbox. It stops silently at truncation,
/// which the second pass reports after the complete messages. Returns false if the source is known
/// to have no items.
bool prescan_source(SourceWalker& walker, LabelResolver& resolver, const Options& options);

}  // namespace hamlet::corpus
