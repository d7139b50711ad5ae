#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "classifier/label.hpp"
#include "server/corpus/bytes/input.hpp"

namespace hamlet::corpus {

/// A file is an index if it passes both tests. `head` is the start of its content.
bool is_index_name(std::string_view path);
bool is_index_content(std::string_view head);

/// The "LABEL PATH" lines of every `index` file in a source. The first line for a path takes
/// precedence. Not thread-safe.
class Index {
 public:
  struct Entry {
    std::string path;
    std::optional<Label> label;
    std::size_t position = 0;
    bool is_on_disk = false;  ///< If false, it is from an archive or a form: never open `path`.
    bool was_found = false;
  };

  /// The paths in `input` are relative to the directory in its name.
  void load_file(Input& input, bool is_on_disk);

  /// Both return null if `path` has no entry.
  const Entry* find_entry(std::string_view path) const { return look_up_path(path); }
  const Entry* mark_found(std::string_view path);

  const std::deque<Entry>& get_entries() const { return entries_; }

 private:
  void add_line(std::string_view line, std::string_view directory, bool is_on_disk);
  Entry* look_up_path(std::string_view path) const;

  std::deque<Entry> entries_;
  std::unordered_map<std::string_view, Entry*> entries_by_path_;
};

}  // namespace hamlet::corpus
