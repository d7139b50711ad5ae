#pragma once

#include <string>

namespace hamlet {

/// Replaces non-Latin confusables in `text`, which is valid UTF-8, with Latin letters. A word is
/// changed if every letter is Latin or confusable, and it either mixes scripts or the text has
/// Latin words and no genuinely non-Latin word. So "сор" in a Russian sentence is unchanged. A
/// URL's host is also unchanged, because it differs from the host that it imitates. Thread-safe.
void replace_confusables(std::string& text);

}  // namespace hamlet
