#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/common/spool.hpp"
#include "server/corpus/bytes/input.hpp"

namespace hamlet::corpus {

/// Owns a file descriptor.
class FileDescriptor {
 public:
  FileDescriptor() = default;
  ~FileDescriptor() { reset(-1); }
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;

  int get() const { return descriptor_; }
  void reset(int descriptor);

 private:
  int descriptor_ = -1;
};

/// Opens a source so that it can be read repeatedly. A pipe is copied to memory or, if it is long,
/// to a Spool. The constructor throws Error if the path cannot be opened.
class OpenedSource {
 public:
  explicit OpenedSource(const Source& source);

  /// Is empty for a request body and for standard input.
  const std::string& get_path() const { return path_; }
  bool is_directory() const { return is_directory_; }
  bool can_reopen() const {
    return file_.get() >= 0 && (is_directory_ || bytes_.descriptor == file_.get());
  }
  const Bytes& get_bytes() const { return bytes_; }

 private:
  void open_path(const std::string& name);
  void buffer_pipe(int pipe);

  std::string path_;
  bool is_directory_ = false;
  FileDescriptor file_;
  std::optional<Spool> spool_;
  std::string pipe_content_;
  Bytes bytes_;
};

/// Opens a path from a directory or an index, only if it is a regular file or a link to one.
class DiskFile {
 public:
  explicit DiskFile(const std::string& path);

  /// Returns why it cannot be read, or "".
  const std::string& get_error() const { return error_; }
  const Bytes& get_bytes() const { return bytes_; }

 private:
  FileDescriptor file_;
  Bytes bytes_;
  std::string error_;
};

/// Returns the sorted paths below `directory`, except the directories that it entered. It does not
/// follow symbolic links.
std::vector<std::string> list_files_recursively(const std::string& directory);

}  // namespace hamlet::corpus
