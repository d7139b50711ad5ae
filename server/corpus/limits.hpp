#pragma once

#include <cstddef>
#include <cstdint>

namespace hamlet::corpus {

inline constexpr std::uint64_t mebibyte = 1024 * 1024;

/// A source may decompress to this size, plus max_expansion_ratio times the bytes read so far.
/// Mail has a compression ratio of 3 to 30; a run of zeros under gzip, of 1,000.
inline constexpr std::uint64_t expansion_allowance = 256 * mebibyte;
inline constexpr std::uint64_t max_expansion_ratio = 250;
inline constexpr std::uint64_t max_expanded_bytes = 256 * 1024 * mebibyte;

inline constexpr std::size_t max_nesting_depth = 8;            ///< A .tar.gz is two layers.
inline constexpr std::size_t max_archive_entries = 2'000'000;  ///< Also of lines in indexes.
inline constexpr std::size_t max_path_bytes = 4096;
inline constexpr std::size_t max_form_parts = 100'000;
inline constexpr std::size_t max_columns = 1000;
inline constexpr std::size_t max_json_depth = 64;

/// The length of the prefix that decides a file's format and a table's layout.
inline constexpr std::size_t head_bytes = 64 * 1024;

}  // namespace hamlet::corpus
