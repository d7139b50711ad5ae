#include "storage/sql/sqlite_file.hpp"

#include <cerrno>
#include <filesystem>
#include <mutex>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "classifier/text/format.hpp"
#include "storage/error.hpp"

namespace hamlet::storage {
namespace {

constexpr mode_t owner_only_mode = 0600;

bool has_access(const std::string& path, int mode) {
  return faccessat(AT_FDCWD, path.c_str(), mode, AT_EACCESS) == 0;
}

off_t get_file_size(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? status.st_size : 0;
}

[[noreturn]] void throw_error(std::string_view action, const std::string& path) {
  const int cause = errno;
  throw Error(
      cause == ENOSPC || cause == EDQUOT ? ErrorCode::disk_full : ErrorCode::invalid_database,
      format_text("Cannot {} {}: {}", action, path, std::generic_category().message(cause)));
}

void create_if_missing(const std::string& path) {
  static std::mutex creation_mutex;  // No other thread may lock the file before it is closed here.
  const std::scoped_lock lock(creation_mutex);
  if (has_access(path, F_OK)) return;
  const int file = open(path.c_str(), O_CREAT | O_WRONLY | O_CLOEXEC, owner_only_mode);
  if (file < 0) throw_error("create", path);
  close(file);
}

}  // namespace

FileIdentity get_file_identity(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? FileIdentity{status.st_dev, status.st_ino}
                                          : FileIdentity{};
}

SqliteFile::SqliteFile(const std::string& path, bool create) {
  if (create) create_if_missing(path);
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 && errno == ENOENT) {
    throw Error(ErrorCode::invalid_database,
                format_text("There is no database at {}: name another, or create it with "
                            "`hamlet train` or `hamlet serve`",
                            path));
  }
  if (!has_access(path, R_OK)) throw_error("read", path);
  if (!S_ISREG(status.st_mode)) {
    throw Error(ErrorCode::invalid_database,
                format_text("{} is not a file: name a file, such as hamlet.db", path));
  }
  if (create && status.st_size == 0 && chmod(path.c_str(), owner_only_mode) != 0)
    throw_error("protect", path);
  path_ = std::filesystem::canonical(path);
}

bool SqliteFile::is_writable() const {
  return has_access(path_, W_OK) && has_access(std::filesystem::path(path_).parent_path(), W_OK);
}

bool SqliteFile::has_journal() const {
  return has_access(path_ + "-wal", F_OK) || has_access(path_ + "-journal", F_OK);
}

std::string SqliteFile::make_read_only_uri() const {
  std::string uri = "file:";
  for (const char c : path_) {
    uri += c == '%' || c == '?' || c == '#' ? format_text("%{:X}", int{c}) : std::string(1, c);
  }
  const bool has_changes = get_file_size(path_ + "-wal") + get_file_size(path_ + "-journal") > 0;
  return uri + (has_changes ? "?mode=ro&readonly_shm=1" : "?immutable=1");
}

}  // namespace hamlet::storage
