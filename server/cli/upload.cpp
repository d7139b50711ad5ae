#include "server/cli/upload.hpp"

#include <archive.h>
#include <archive_entry.h>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "storage/error.hpp"
#include "storage/shared_library.hpp"

namespace hamlet::cli {

namespace {

constexpr const char* libarchive = "libarchive.so.13";
HAMLET_LOAD_ON_USE(libarchive, archive_entry_free);
HAMLET_LOAD_ON_USE(libarchive, archive_entry_new);
HAMLET_LOAD_ON_USE(libarchive, archive_entry_set_filetype);
HAMLET_LOAD_ON_USE(libarchive, archive_entry_set_pathname);
HAMLET_LOAD_ON_USE(libarchive, archive_entry_set_size);
HAMLET_LOAD_ON_USE(libarchive, archive_entry_xattr_add_entry);
HAMLET_LOAD_ON_USE(libarchive, archive_error_string);
HAMLET_LOAD_ON_USE(libarchive, archive_write_close);
HAMLET_LOAD_ON_USE(libarchive, archive_write_data);
HAMLET_LOAD_ON_USE(libarchive, archive_write_free);
HAMLET_LOAD_ON_USE(libarchive, archive_write_header);
HAMLET_LOAD_ON_USE(libarchive, archive_write_new);
HAMLET_LOAD_ON_USE(libarchive, archive_write_open);
HAMLET_LOAD_ON_USE(libarchive, archive_write_set_format_pax_restricted);

}  // namespace

Upload::Upload() : archive_(archive_write_new(), archive_write_free) {
  const auto write_bytes = [](archive* /*writer*/, void* user_data, const void* bytes,
                              std::size_t size) {
    static_cast<std::string*>(user_data)->append(static_cast<const char*>(bytes), size);
    return static_cast<la_ssize_t>(size);
  };
  archive_write_set_format_pax_restricted(archive_.get());
  flush_pending(archive_write_open(archive_.get(), &pending_, nullptr, write_bytes, nullptr) ==
                ARCHIVE_OK);
}

void Upload::add_message(const corpus::Message& message) {
  // The reader strips a file's leading blank lines, but here they mean an empty header. An mbox
  // envelope line preserves them.
  const bool starts_with_space = !message.mail.empty() && ascii::is_space(message.mail.front());
  const std::string_view envelope = starts_with_space ? "From - Thu Jan  1 00:00:00 1970\n" : "";
  const std::string path =
      format_text("{}/{}.eml", message.label ? get_name(*message.label) : "mail", ++message_count_);
  const std::string location = corpus::serialize_location(message.location);

  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  archive_entry_set_pathname(entry.get(), path.c_str());
  archive_entry_set_filetype(entry.get(), AE_IFREG);
  archive_entry_xattr_add_entry(entry.get(), corpus::location_attribute, location.data(),
                                location.size());
  archive_entry_set_size(entry.get(), std::ssize(envelope) + std::ssize(message.mail));
  flush_pending(archive_write_header(archive_.get(), entry.get()) == ARCHIVE_OK);
  for (const std::string_view chunk : {envelope, std::string_view(message.mail)}) {
    flush_pending(archive_write_data(archive_.get(), chunk.data(), chunk.size()) >= 0);
  }
}

std::string_view Upload::finish_archive() {
  flush_pending(archive_write_close(archive_.get()) == ARCHIVE_OK);
  return bytes_.view();
}

void Upload::flush_pending(bool has_succeeded) {
  if (!has_succeeded) throw Error(ErrorCode::internal_error, archive_error_string(archive_.get()));
  bytes_.append(pending_);
  pending_.clear();
}

}  // namespace hamlet::cli
