#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "classifier/limits.hpp"
#include "classifier/mail/header.hpp"
#include "classifier/parser_version.hpp"

/// MIME parsing. Thread-safe; a Part may be shared for reading.
namespace hamlet {

/// A node of a MIME tree. It borrows from the parsed bytes, and its body is decoded on demand.
struct Part : Entity {
  /// The media type in lower case. It is text/plain for a multipart or message that cannot be
  /// parsed.
  std::string type;
  /// The parts of a multipart, or the root of an attached message.
  std::vector<Part> children;
  /// The decoded body that `children` borrow from, if it was transfer-encoded. Descendants are
  /// decoded in place in it.
  std::unique_ptr<std::string> decoded;
  bool is_decoded = false;

  std::string get_charset() const;
  std::string get_encoding() const;
  std::string get_file_name() const;

  /// Returns the type that a client opens the part as: text/html for a file called a.htm,
  /// regardless of `type`, and for SVG.
  std::string_view get_effective_type() const;
  /// Returns the first leaf part, whose charset also applies to raw bytes in the header.
  const Part& get_first_leaf() const {
    return children.empty() ? *this : children[0].get_first_leaf();
  }

  /// Decodes the transfer encoding. The result points into the message or `buffer`.
  std::string_view decode_body(std::string& buffer) const;
  /// Like decode_body(), and converts to UTF-8.
  std::string_view decode_text(std::string& buffer) const;
};

/// Accepts any `message`, and makes at most max_mime_depth passes over it.
Part parse_mime(std::string_view message, LimitsReached& limits,
                ParserVersion version = ParserVersion::current);

}  // namespace hamlet
