#pragma once

#include <cstdint>
#include <string>
#include <utility>

namespace hamlet::storage {

/// The device and inode of a path, or zeros if it does not exist.
using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;
FileIdentity get_file_identity(const std::string& path);

/// The file system operations on an SQLite database. Nothing here opens a file that exists: closing
/// it would drop every lock that SQLite holds on it in this process.
class SqliteFile {
 public:
  /// Throws Error if there is no such file, unless `create` lets it make one with mode 0600.
  /// SQLite gives the file's mode to its journals.
  SqliteFile(const std::string& path, bool create);

  const std::string& get_path() const { return path_; }

  /// Whether both the file and its directory, which holds the journals, can be written.
  bool is_writable() const;

  /// Whether it has a journal file: it is in use, or its last writer crashed.
  bool has_journal() const;

  /// Returns a URI that opens the file without creating a journal.
  std::string make_read_only_uri() const;

 private:
  std::string path_;  ///< Absolute, so that SQLite parses it as neither a URI nor ":memory:".
};

}  // namespace hamlet::storage
