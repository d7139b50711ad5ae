#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "server/corpus/bytes/input.hpp"

namespace hamlet::corpus {

/// Receives the size of each decompressed chunk, and throws to stop a decompression bomb.
using ExpansionCallback = std::function<void(std::size_t byte_count)>;

inline constexpr std::string_view dovecot_lz4_magic = "Dovecot-LZ4\r\x2A\x9B\xC5";

/// Each returns the decompressed content of `input`, which must outlive the result.
/// open_compressed() reads bzip2, xz and zstd.
Input open_gzip(Input& input, ExpansionCallback on_expansion);
Input open_compressed(Input& input, ExpansionCallback on_expansion);
Input open_dovecot_lz4(Input& input, ExpansionCallback on_expansion);

struct ArchiveEntry {
  Input& content;
  bool is_regular;
  std::optional<Location> location;  ///< From location_attribute.
};

/// Visits every entry of a zip or tar archive, except directories. An entry is named
/// "ARCHIVE/PATH". Links and devices are not regular, and have no content.
void read_archive(Input& archive, const ExpansionCallback& on_expansion,
                  const std::function<void(const ArchiveEntry&)>& visit);

}  // namespace hamlet::corpus
