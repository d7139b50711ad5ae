#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/corpus/bytes/archive.hpp"
#include "server/corpus/bytes/file.hpp"
#include "server/corpus/format_detection.hpp"
#include "server/corpus/labels/index.hpp"
#include "server/corpus/records/record.hpp"
#include "server/corpus/source_file.hpp"

namespace hamlet::corpus {

/// How a source relates to the others of the same call.
enum class SourceMode : std::uint8_t {
  single_message,          ///< The only source, and it must not be a corpus.
  sole,                    ///< The only source.
  one_of_several,          ///< As from a shell wildcard.
  one_of_mixed_mailboxes,  ///< As with Inbox and Junk: its own name counts as a mailbox name.
};

/// Receives the files that a SourceWalker finds. Each pass implements it.
class FileVisitor {
 public:
  virtual ~FileVisitor() = default;

  /// `is_on_disk` is false for an index inside an archive or a form.
  virtual void visit_index(Input& /*input*/, bool /*is_on_disk*/) {}

  /// Called before any content is read. If it returns true, `file` is left unread.
  virtual bool try_visit_by_name(const SourceFile& /*file*/) { return false; }

  /// `detected` is never an archive, compression or UTF-16, which the walker has opened.
  virtual void visit_file(const SourceFile& file, Input& input, DetectedFormat detected) = 0;

  /// Receives the fields of a form, or the error of a file that the walker skips.
  virtual void visit_record(const SourceFile& file, const Record& record) = 0;
};

/// Descends through the directories, forms, archives and compression of one source, and enforces
/// the limits on them. It does not parse messages or decide labels. Not thread-safe.
class SourceWalker {
 public:
  /// The visitor may add to `index`, whose files on disk are visited first and in its order.
  SourceWalker(const Source& source, const Options& options, SourceMode mode, const Index& index);

  /// May be called repeatedly. If one walk finds a file corrupt, later walks throw on reaching it,
  /// before any of its content is visited.
  void walk_source(FileVisitor& visitor);

  /// These two are valid after the first walk. The path is empty for a request body.
  const std::string& get_path() const { return path_; }
  std::uint64_t get_size() const { return size_; }

  /// Returns the position of the current walk, in the unit of get_size().
  std::uint64_t get_bytes_read() const;

 private:
  struct CorruptFile {
    std::string path;
    Error error;
  };

  void walk_root(const Bytes& bytes, bool is_directory);
  void walk_directory(const SourceFile& root);
  void walk_disk_files(const SourceFile& root, const std::vector<std::string>& paths);
  void walk_form(SourceFile root, const Bytes& body);
  void walk_stored_file(const SourceFile& file, const Bytes& bytes);
  void walk_file(SourceFile file, Input& input, std::size_t depth);
  void walk_compressed(SourceFile file, Input& input, Format format, std::size_t depth);
  void walk_archive(const SourceFile& file, Input& input, std::size_t depth);

  bool try_visit_index(Input& input, bool is_on_disk) const;
  void skip_file(const SourceFile& file, std::string cause) const;
  void track_corruption(const Input& input, const auto& read_input);
  ExpansionCallback make_expansion_limiter();

  const Source& source_;
  const Options& options_;
  SourceMode mode_;
  const Index& index_;

  // Kept from one walk to the next.
  std::optional<OpenedSource> opened_;
  std::string path_;
  std::uint64_t size_ = 0;
  std::optional<CorruptFile> corrupt_file_;
  std::optional<std::string> damaged_archive_path_;

  struct WalkState {
    FileVisitor* visitor = nullptr;
    const Input* stored_file = nullptr;  ///< The file on disk or in the request that is being read.
    std::uint64_t finished_bytes = 0;    ///< Of the stored files before it.
    std::uint64_t expanded_bytes = 0;
    std::size_t entry_count = 0;
  } walk_;
};

}  // namespace hamlet::corpus
