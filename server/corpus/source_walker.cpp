#include "server/corpus/source_walker.hpp"

#include <algorithm>
#include <ranges>

#include "classifier/mail/parameters.hpp"
#include "classifier/text/format.hpp"
#include "server/corpus/bytes/decode.hpp"
#include "server/corpus/form_data.hpp"
#include "server/corpus/limits.hpp"
#include "server/corpus/mailboxes/mailbox.hpp"
#include "server/corpus/path.hpp"
#include "server/corpus/words.hpp"

namespace hamlet::corpus {
namespace {

/// Returns the file at `path` in the directory, form or archive `parent`.
SourceFile make_child(const SourceFile& parent, std::string_view path) {
  return {.path = path,
          .selection = Selection::discovered,
          .content_name = path,
          .charset = parent.charset,
          .must_be_single_message = parent.must_be_single_message,
          .root_length = parent.root_length,
          .form_label = parent.form_label};
}

void check_depth(const Input& input, std::size_t depth) {
  if (depth < max_nesting_depth) return;
  throw input.make_error(
      ErrorCode::too_large,
      format_text("has more than {} layers of archives and compression: extract it first",
                  max_nesting_depth));
}

}  // namespace

SourceWalker::SourceWalker(const Source& source, const Options& options, SourceMode mode,
                           const Index& index)
    : source_(source), options_(options), mode_(mode), index_(index) {}

void SourceWalker::walk_source(FileVisitor& visitor) {
  walk_ = {.visitor = &visitor};
  if (!opened_) opened_.emplace(source_);
  path_ = opened_->get_path();
  size_ = std::max(size_, opened_->get_bytes().size);
  walk_root(opened_->get_bytes(), opened_->is_directory());
  size_ = std::max(size_, get_bytes_read());
  // A wildcard can match more files than a process may have open.
  if (opened_->can_reopen()) opened_.reset();
}

std::uint64_t SourceWalker::get_bytes_read() const {
  return walk_.finished_bytes +
         (walk_.stored_file != nullptr ? walk_.stored_file->get_position() : 0);
}

/// Calls `read_input`, and remembers `input` if it turns out to be corrupt.
void SourceWalker::track_corruption(const Input& input, const auto& read_input) {
  try {
    read_input();
  } catch (const Error& error) {
    if (input.is_own_corruption(error)) corrupt_file_ = CorruptFile{input.get_name(), error};
    throw;
  }
}

void SourceWalker::walk_root(const Bytes& bytes, bool is_directory) {
  const std::string media_type = parse_main_value(source_.content_type);
  const std::string charset =
      options_.charset.empty() ? find_parameter(source_.content_type, "charset") : options_.charset;
  const bool is_sole = mode_ == SourceMode::sole || mode_ == SourceMode::single_message;
  const bool uses_own_name = mode_ == SourceMode::one_of_mixed_mailboxes;
  const SourceFile root{.path = path_,
                        .selection = is_sole ? Selection::sole : Selection::one_of_several,
                        .content_name = path_,
                        .media_type = media_type,
                        .charset = charset,
                        .must_be_single_message = mode_ == SourceMode::single_message,
                        .root_length = uses_own_name ? get_directory(path_).size() : path_.size()};
  if (is_directory) {
    walk_directory(root);
  } else if (is_form(bytes, source_.content_type)) {
    walk_form(root, bytes);
  } else if (Input input(path_, bytes); try_visit_index(input, true)) {
    check_corpus_allowed(root, "an index");
    walk_disk_files(root, {});
  } else {
    walk_stored_file(root, bytes);
  }
}

void SourceWalker::walk_directory(const SourceFile& root) {
  check_corpus_allowed(root, "a directory");
  std::vector<std::string> paths = list_files_recursively(path_);
  std::erase_if(paths, [this](const std::string& path) {
    if (!is_index_name(path)) return false;
    const DiskFile disk_file(path);
    Input input(path, disk_file.get_bytes());
    return try_visit_index(input, true);
  });
  walk_disk_files(root, paths);
}

/// Walks the files that the index lists, in its order, and then the rest of `paths`.
void SourceWalker::walk_disk_files(const SourceFile& root, const std::vector<std::string>& paths) {
  const auto walk_path = [&](const std::string& path) {
    const DiskFile disk_file(path);
    if (disk_file.get_error().empty()) {
      walk_stored_file(make_child(root, path), disk_file.get_bytes());
    } else {
      skip_file(make_child(root, path), disk_file.get_error());
    }
  };
  // An archive among the files may append entries, which invalidates iterators.
  const auto& entries = index_.get_entries();
  for (std::size_t i = 0; i < entries.size() && entries[i].is_on_disk; ++i) {
    walk_path(entries[i].path);
  }
  for (const std::string& path : paths) {
    const Index::Entry* entry = index_.find_entry(path);
    if (entry == nullptr || !entry->is_on_disk) walk_path(path);
  }
}

void SourceWalker::walk_form(SourceFile root, const Bytes& body) {
  const FormData data = read_form_data(body, source_.content_type, root.charset);
  root.path = {};
  root.form_label = data.label;
  read_form_fields(data.fields, options_, [&](const Record& record) {
    if (record.error.empty()) {
      walk_.visitor->visit_record(root, record);
    } else if (data.files.empty()) {
      throw Error(ErrorCode::invalid_input,
                  "The form cannot be read as a message: " + record.error);
    }
  });
  const bool uses_file_names =
      has_mixed_mailboxes(data.files | std::views::transform(&FormPart::file_name) |
                          std::ranges::to<std::vector<std::string_view>>());
  for (const FormPart& part : data.files) {
    SourceFile file = make_child(root, part.file_name);
    if (root.selection == Selection::sole && data.files.size() == 1) {
      file.selection = Selection::sole;
    } else if (!part.file_name.contains('/')) {  // A browser sends a directory's files with paths.
      file.selection = Selection::one_of_several;
    }
    file.root_length =
        uses_file_names || file.selection == Selection::discovered ? 0 : file.path.size();
    if (const std::optional<Label> label = parse_label(part.field_name)) file.form_label = label;
    walk_stored_file(file, part.bytes);
  }
}

/// Walks a file whose `bytes` are on disk or in the request, and so count towards get_bytes_read().
void SourceWalker::walk_stored_file(const SourceFile& file, const Bytes& bytes) {
  Input input(std::string(file.path), bytes);
  walk_.stored_file = &input;
  walk_file(file, input, 0);
  walk_.stored_file = nullptr;
  walk_.finished_bytes += bytes.size;
}

/// `depth` counts the layers of archives and compression around `input`.
void SourceWalker::walk_file(SourceFile file, Input& input, std::size_t depth) {
  if (corrupt_file_ && corrupt_file_->path == file.path) throw corrupt_file_->error.clone();
  file.is_indexed = index_.find_entry(file.path) != nullptr;
  file.is_in_damaged_archive = damaged_archive_path_ && file.selection == Selection::discovered &&
                               file.path.starts_with(*damaged_archive_path_);
  if (file.selection != Selection::sole && !file.is_indexed) {
    if (try_visit_index(input, false)) return;
    if (is_auxiliary_file(file.path)) {
      skip_file(file, "not mail");
      return;
    }
  }
  if (walk_.visitor->try_visit_by_name(file)) return;

  const DetectedFormat detected =
      detect_format(input.peek(head_bytes).substr(0, head_bytes), file, options_);
  switch (detected.format) {
    case Format::utf16: {
      check_depth(input, depth);
      Input text = open_as_utf8(input, "");
      file.charset = "utf-8";
      walk_file(file, text, depth + 1);
      break;
    }
    case Format::gzip:
    case Format::dovecot_lz4:
    case Format::compressed:
      track_corruption(input, [&] { walk_compressed(file, input, detected.format, depth); });
      break;
    case Format::archive:
      walk_archive(file, input, depth);
      break;
    default:
      walk_.visitor->visit_file(file, input, detected);
  }
}

void SourceWalker::walk_compressed(SourceFile file, Input& input, Format format,
                                   std::size_t depth) {
  check_depth(input, depth);
  if (is_one_of(get_extension(file.content_name), {"gz", "bz2", "xz", "zst"})) {
    file.content_name = file.content_name.substr(0, file.content_name.rfind('.'));
  }
  auto* open_stream = format == Format::gzip ? open_gzip : open_compressed;
  if (format == Format::dovecot_lz4) open_stream = open_dovecot_lz4;
  Input content = open_stream(input, make_expansion_limiter());
  try {
    walk_file(file, content, depth + 1);
  } catch (const Error& error) {
    // The checksum is at the end, and decides whether the content so far is valid.
    if (error.get_code() == ErrorCode::truncated_input) content.skip_to_end();
    throw;
  }
  content.skip_to_end();
}

void SourceWalker::walk_archive(const SourceFile& file, Input& input, std::size_t depth) {
  check_corpus_allowed(file, "an archive");
  check_depth(input, depth);
  const auto walk_entry = [&](const ArchiveEntry& entry) {
    if (++walk_.entry_count > max_archive_entries) {
      throw input.make_error(
          ErrorCode::too_large,
          format_text("contains over {} files: send it in parts", max_archive_entries));
    }
    SourceFile child = make_child(file, entry.content.get_name());
    if (entry.location) child.client_location = &*entry.location;
    if (entry.is_regular) {
      walk_file(child, entry.content, depth + 1);
    } else {
      skip_file(child, "a link, or not a regular file");
    }
    entry.content.skip_to_end();  // Verifies the checksum.
  };
  try {
    read_archive(input, make_expansion_limiter(), [&](const ArchiveEntry& entry) {
      track_corruption(entry.content, [&] { walk_entry(entry); });
    });
  } catch (const Error&) {
    damaged_archive_path_ = input.get_name();
    throw;
  }
}

bool SourceWalker::try_visit_index(Input& input, bool is_on_disk) const {
  if (!is_index_name(input.get_name()) || !is_index_content(input.peek(head_bytes))) return false;
  walk_.visitor->visit_index(input, is_on_disk);
  return true;
}

void SourceWalker::skip_file(const SourceFile& file, std::string cause) const {
  walk_.visitor->visit_record(file, {.error = std::move(cause)});
}

ExpansionCallback SourceWalker::make_expansion_limiter() {
  return [this](std::size_t byte_count) {
    walk_.expanded_bytes += byte_count;
    const std::uint64_t limit = expansion_allowance + max_expansion_ratio * get_bytes_read();
    if (walk_.expanded_bytes <= std::min(limit, max_expanded_bytes)) return;
    throw walk_.stored_file->make_error(
        ErrorCode::too_large,
        format_text("decompresses to over {} times its size, or to over {} GiB: extract it first",
                    max_expansion_ratio, max_expanded_bytes / mebibyte / 1024));
  };
}

}  // namespace hamlet::corpus
