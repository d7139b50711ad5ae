#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "classifier/label.hpp"

namespace hamlet::bench {

enum class MailKind : std::uint8_t {
  plain,         ///< About 5 KB of text.
  modern,        ///< About 40 KB: signatures, vendors' fields, HTML and an image.
  japanese,      ///< Like plain, in UTF-8.
  japanese_jis,  ///< The same text in ISO-2022-JP.
  attachments,   ///< 25 MB.
};

/// The kinds that make a corpus, in the order of Kind.
inline constexpr std::array<std::string_view, 4> kind_names{"plain", "modern", "japanese",
                                                            "japanese-jis"};

struct Mail {
  Label label;
  std::string text;
};

/// Deterministic: each `number` gives a different message. Ham and spam alternate.
Mail generate_mail(MailKind kind, std::size_t number);

}  // namespace hamlet::bench
