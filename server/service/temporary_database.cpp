#include "server/service/temporary_database.hpp"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

namespace hamlet::service {

TemporaryDatabase::TemporaryDatabase()
    : directory_(std::filesystem::temp_directory_path() / "hamlet-XXXXXX") {
  if (!mkdtemp(directory_.data())) {
    throw std::system_error(errno, std::generic_category(), "Cannot create a directory in TMPDIR");
  }
}

TemporaryDatabase::~TemporaryDatabase() {
  std::error_code ignored;
  std::filesystem::remove_all(directory_, ignored);
}

StoreOptions TemporaryDatabase::get_options() const {
  return {.location = directory_ + "/scratch.db", .create = true, .residency = Residency::loaded};
}

}  // namespace hamlet::service
