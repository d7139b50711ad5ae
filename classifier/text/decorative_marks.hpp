#pragma once

#include <string>

namespace hamlet {

/// Removes strikethrough, underline and stacked combining marks from Latin, Greek and Cyrillic
/// `text`, which must be in NFKC. NFKC has composed the real accents, so any remaining mark is
/// decorative, as are the accents of a Latin word that has such a mark. Other scripts are
/// unchanged. Thread-safe.
void remove_decorative_marks(std::string& text);

}  // namespace hamlet
