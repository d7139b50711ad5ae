#include "server/corpus/bytes/archive.hpp"

#include <clocale>
#include <cstdio>
#include <memory>
#include <new>

#include <archive.h>
#include <archive_entry.h>

#include "classifier/text/format.hpp"
#include "server/corpus/bytes/decode.hpp"
#include "server/corpus/limits.hpp"
#include "server/corpus/path.hpp"
#include "storage/shared_library.hpp"

namespace hamlet::corpus {
namespace {

constexpr const char* libarchive = "libarchive.so.13";
HAMLET_LOAD_ON_USE(libarchive, archive_entry_filetype);
HAMLET_LOAD_ON_USE(libarchive, archive_entry_hardlink);
HAMLET_LOAD_ON_USE(libarchive, archive_entry_is_encrypted);
HAMLET_LOAD_ON_USE(libarchive, archive_entry_pathname);
HAMLET_LOAD_ON_USE(libarchive, archive_entry_xattr_next);
HAMLET_LOAD_ON_USE(libarchive, archive_entry_xattr_reset);
HAMLET_LOAD_ON_USE(libarchive, archive_error_string);
HAMLET_LOAD_ON_USE(libarchive, archive_filter_bytes);
HAMLET_LOAD_ON_USE(libarchive, archive_format);
HAMLET_LOAD_ON_USE(libarchive, archive_read_data_block);
HAMLET_LOAD_ON_USE(libarchive, archive_read_free);
HAMLET_LOAD_ON_USE(libarchive, archive_read_header_position);
HAMLET_LOAD_ON_USE(libarchive, archive_read_new);
HAMLET_LOAD_ON_USE(libarchive, archive_read_next_header);
HAMLET_LOAD_ON_USE(libarchive, archive_read_open1);
HAMLET_LOAD_ON_USE(libarchive, archive_read_set_callback_data);
HAMLET_LOAD_ON_USE(libarchive, archive_read_set_read_callback);
HAMLET_LOAD_ON_USE(libarchive, archive_read_set_seek_callback);
HAMLET_LOAD_ON_USE(libarchive, archive_read_support_filter_bzip2);
HAMLET_LOAD_ON_USE(libarchive, archive_read_support_filter_xz);
HAMLET_LOAD_ON_USE(libarchive, archive_read_support_filter_zstd);
HAMLET_LOAD_ON_USE(libarchive, archive_read_support_format_empty);
HAMLET_LOAD_ON_USE(libarchive, archive_read_support_format_raw);
HAMLET_LOAD_ON_USE(libarchive, archive_read_support_format_tar);
HAMLET_LOAD_ON_USE(libarchive, archive_read_support_format_zip);

/// libarchive converts names to the thread's locale, and drops those that it cannot represent.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    previous_ = uselocale(utf8);
  }
  ~Utf8Locale() { uselocale(previous_); }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;

 private:
  locale_t previous_;
};

/// Reads an archive or a compressed stream from an Input, with libarchive.
class ArchiveReader {
 public:
  using EnableFunction = int (*)(archive*);

  /// Formats are enabled one by one, because libarchive runs external programs for some others.
  ArchiveReader(Input& input, std::initializer_list<EnableFunction> enable_functions)
      : input_(input) {
    if (!handle_) throw std::bad_alloc();
    for (const EnableFunction enable : enable_functions) {
      if (enable(handle_.get()) != ARCHIVE_OK) {
        throw Error(ErrorCode::service_unavailable,
                    "libarchive was built without bzip2, xz or zstd");
      }
    }
    archive_read_set_callback_data(handle_.get(), this);
    archive_read_set_read_callback(handle_.get(), on_read);
    if (input.get_size()) archive_read_set_seek_callback(handle_.get(), on_seek);
    if (archive_read_open1(handle_.get()) != ARCHIVE_OK) throw_error(nullptr);
  }

  /// Returns null at the end.
  archive_entry* read_next_entry() {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(handle_.get(), &entry);
    if (status == ARCHIVE_EOF) return nullptr;
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) throw_error(nullptr);
    block_ = {};
    return entry;
  }

  /// Reads from the current entry, and marks `file` as corrupt if that fails.
  std::size_t read_some(std::span<char> output, Input& file) {
    while (block_.empty()) {
      const void* bytes = nullptr;
      std::size_t size = 0;
      la_int64_t offset = 0;
      const int status = archive_read_data_block(handle_.get(), &bytes, &size, &offset);
      if (status == ARCHIVE_EOF) return 0;
      if (status != ARCHIVE_OK) throw_error(&file);
      block_ = {static_cast<const char*>(bytes), size};
    }
    const std::size_t count = block_.copy(output.data(), output.size());
    block_.remove_prefix(count);
    return count;
  }

  bool is_tar() const {
    return (archive_format(handle_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
  }

  /// Call after the last entry. libarchive accepts a tar that is truncated between two entries.
  bool is_missing_end_marker() const {
    return is_tar() &&
           archive_filter_bytes(handle_.get(), 0) == archive_read_header_position(handle_.get());
  }

 private:
  [[noreturn]] void throw_error(Input* file) const {
    if (pending_error_) std::rethrow_exception(pending_error_);
    if (is_at_end_) throw input_.make_error(ErrorCode::truncated_input, "is truncated");
    const char* text = archive_error_string(handle_.get());
    const std::string cause = make_printable(text != nullptr ? text : "it cannot be extracted");
    if (file != nullptr) throw file->mark_corrupt(cause);
    throw input_.make_error(ErrorCode::truncated_input, "is damaged: " + cause);
  }

  static la_ssize_t on_read(archive* /*handle*/, void* data, const void** bytes) {
    auto& self = *static_cast<ArchiveReader*>(data);
    try {
      self.is_at_end_ = self.input_.get_window().empty() && !self.input_.read_more();
    } catch (...) {  // No exception may cross C code.
      self.pending_error_ = std::current_exception();
      return 0;
    }
    const std::string_view window = self.input_.get_window();
    *bytes = window.data();
    self.input_.skip(window.size());
    return static_cast<la_ssize_t>(window.size());
  }

  static la_int64_t on_seek(archive* /*handle*/, void* data, la_int64_t offset, int whence) {
    auto& self = *static_cast<ArchiveReader*>(data);
    const std::uint64_t base =
        whence == SEEK_END ? *self.input_.get_size() : self.input_.get_position();
    self.input_.seek(whence == SEEK_SET ? offset : base + offset);
    self.is_at_end_ = false;
    return static_cast<la_int64_t>(self.input_.get_position());
  }

  Input& input_;
  std::unique_ptr<archive, int (*)(archive*)> handle_{archive_read_new(), archive_read_free};
  std::string_view block_;
  bool is_at_end_ = false;
  std::exception_ptr pending_error_;
};

std::string get_entry_path(const Input& archive, archive_entry* entry) {
  const char* stored = archive_entry_pathname(entry);
  std::string_view path = stored != nullptr ? stored : "?";
  if (path.starts_with("./")) path.remove_prefix(2);
  if (path.size() > max_path_bytes) {
    throw archive.make_error(ErrorCode::too_large,
                             format_text("contains a path of over {} bytes", max_path_bytes));
  }
  return (archive.get_name().empty() ? "" : archive.get_name() + '/') + convert_backslashes(path);
}

std::optional<Location> find_location(archive_entry* entry) {
  const char* name = nullptr;
  const void* value = nullptr;
  std::size_t size = 0;
  archive_entry_xattr_reset(entry);
  while (archive_entry_xattr_next(entry, &name, &value, &size) == ARCHIVE_OK) {
    if (std::string_view(name) != location_attribute) continue;
    return parse_location({static_cast<const char*>(value), size});
  }
  return std::nullopt;
}

}  // namespace

Input open_compressed(Input& input, ExpansionCallback on_expansion) {
  const auto reader = std::make_shared<ArchiveReader>(
      input, std::initializer_list<ArchiveReader::EnableFunction>{
                 archive_read_support_filter_bzip2, archive_read_support_filter_xz,
                 archive_read_support_filter_zstd, archive_read_support_format_raw,
                 archive_read_support_format_empty});
  const bool is_empty = reader->read_next_entry() == nullptr;
  return {input.get_name(),
          [&input, reader, is_empty, on_expansion = std::move(on_expansion)](auto output) {
            const std::size_t count = is_empty ? 0 : reader->read_some(output, input);
            on_expansion(count);
            if (count == 0) input.throw_if_failed();
            return count;
          }};
}

void read_archive(Input& archive, const ExpansionCallback& on_expansion,
                  const std::function<void(const ArchiveEntry&)>& visit) {
  const Utf8Locale locale;
  ArchiveReader reader(archive, {archive_read_support_format_tar, archive_read_support_format_zip});
  while (archive_entry* entry = reader.read_next_entry()) {
    if (archive_entry_filetype(entry) == AE_IFDIR) continue;
    if (archive_entry_is_encrypted(entry) != 0) {
      throw archive.make_error(ErrorCode::unsupported_format,
                               "is encrypted: extract it, or archive it again without a password");
    }
    Input content(get_entry_path(archive, entry), [&](std::span<char> output) {
      const std::size_t count = reader.read_some(output, content);
      if (!reader.is_tar()) on_expansion(count);
      return count;
    });
    visit({content,
           archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr,
           find_location(entry)});
    content.skip_to_end();
  }
  archive.throw_if_failed();
  if (reader.is_missing_end_marker())
    throw archive.make_error(ErrorCode::truncated_input, "is truncated");
}

}  // namespace hamlet::corpus
