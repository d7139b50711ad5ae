#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "server/corpus/reader.hpp"
#include "server/corpus/source_file.hpp"

/// Decides the format of a file from its declared type, its name and the start of its content.
/// These functions do no I/O and are thread-safe.
namespace hamlet::corpus {

enum class Format : std::uint8_t {
  // Parsed by parse_file().
  mail,
  mbox,
  text,          ///< Plain text, which must be valid in its charset.
  text_or_mail,  ///< Plain text if it is valid UTF-8, else mail with no header.
  json,
  table,

  // Opened by SourceWalker, which then detects the format of the content.
  utf16,
  gzip,
  dovecot_lz4,
  compressed,  ///< With bzip2, xz or zstd.
  archive,

  // Rejected by parse_file().
  empty,
  unsupported,  ///< A known format that Hamlet does not read.
  not_mail,
};

struct DetectedFormat {
  Format format = Format::not_mail;
  std::string_view advice{};  ///< For Format::unsupported: what it is and how to export from it.
};

/// `head` is the first head_bytes of the content of `file`.
DetectedFormat detect_format(std::string_view head, const SourceFile& file, const Options& options);

/// Returns the format that the media type of `file` dictates, if any.
std::optional<Format> get_declared_format(const SourceFile& file);

/// Whether `path` names a file that accompanies mail, such as README or a mail client's cache.
bool is_auxiliary_file(std::string_view path);

/// Whether the path alone shows that `file` is one message.
bool is_message_by_name(const SourceFile& file);

}  // namespace hamlet::corpus
