#include "server/corpus/labels/index.hpp"

#include <filesystem>

#include "classifier/text/charset.hpp"
#include "classifier/text/format.hpp"
#include "server/corpus/labels/label_text.hpp"
#include "server/corpus/limits.hpp"
#include "server/corpus/path.hpp"
#include "server/corpus/words.hpp"

namespace hamlet::corpus {
namespace {

std::string normalize_path(std::string_view path) {
  return std::filesystem::path(path).lexically_normal();
}

std::string_view take_label(std::string_view& line) {
  return ascii::take_before(line, ascii::is_space);
}

}  // namespace

bool is_index_name(std::string_view path) {
  return is_one_of(get_base_name(path), {"index", "index.txt"});
}

bool is_index_content(std::string_view head) {
  head = ascii::trim(strip_bom(head));
  while (head.starts_with('#')) {
    ascii::take_until(head, '\n');
    head = ascii::trim(head);
  }
  return parse_label_cell(take_label(head), "").has_value();
}

void Index::load_file(Input& input, bool is_on_disk) {
  while (!input.peek(max_path_bytes).empty()) {
    std::string_view rest = input.get_window();
    const std::string_view line = ascii::take_until(rest, '\n');
    if (line.size() == input.get_window().size()) input.throw_if_failed();
    if (line.size() >= max_path_bytes || entries_.size() >= max_archive_entries) {
      throw input.make_error(ErrorCode::too_large,
                             format_text("has over {} lines, or a line of over {} bytes",
                                         max_archive_entries, max_path_bytes));
    }
    add_line(ascii::trim(strip_bom(line)), get_directory(input.get_name()), is_on_disk);
    input.skip(input.get_window().size() - rest.size());
  }
}

void Index::add_line(std::string_view line, std::string_view directory, bool is_on_disk) {
  if (line.empty() || line.starts_with('#')) return;
  const std::optional<Label> label = parse_label_cell(take_label(line), "");
  if (line.empty()) return;
  std::string path = normalize_path(
      (std::filesystem::path(directory) / convert_backslashes(ascii::trim(line))).native());
  if (entries_by_path_.contains(path)) return;
  entries_.push_back({std::move(path), label, entries_.size(), is_on_disk});
  entries_by_path_.emplace(entries_.back().path, &entries_.back());
}

const Index::Entry* Index::mark_found(std::string_view path) {
  Entry* entry = look_up_path(path);
  if (entry != nullptr) entry->was_found = true;
  return entry;
}

Index::Entry* Index::look_up_path(std::string_view path) const {
  if (entries_by_path_.empty()) return nullptr;
  const auto found = entries_by_path_.find(normalize_path(path));
  return found == entries_by_path_.end() ? nullptr : found->second;
}

}  // namespace hamlet::corpus
