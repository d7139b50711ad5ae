#include "server/common/spool.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace hamlet {
namespace {

template <typename Result>
Result check_syscall(Result result) {
  if (result >= 0) return result;
  throw std::system_error(errno, std::generic_category(),
                          "Cannot use a file in the temporary directory (TMPDIR)");
}

}  // namespace

Spool::Spool() {
  std::string path = std::filesystem::temp_directory_path() / "hamlet-XXXXXX";
  descriptor_ = check_syscall(mkostemp(path.data(), O_CLOEXEC));
  unlink(path.c_str());
}

Spool::Spool(const std::string& path) : size_(std::filesystem::file_size(path)) {
  descriptor_ = check_syscall(open(path.c_str(), O_RDWR | O_CLOEXEC));
  unlink(path.c_str());
}

Spool::~Spool() {
  if (mapping_) munmap(mapping_, size_);
  close(descriptor_);
}

void Spool::append(std::string_view bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
    const auto offset = static_cast<off_t>(size_ + bytes.size() - rest.size());
    rest.remove_prefix(check_syscall(pwrite(descriptor_, rest.data(), rest.size(), offset)));
  }
  size_ += bytes.size();
}

std::string_view Spool::read(std::size_t offset, std::span<char> buffer) const {
  const std::size_t max_length = std::min(buffer.size(), size_ - std::min(offset, size_));
  const std::size_t length =
      check_syscall(pread(descriptor_, buffer.data(), max_length, static_cast<off_t>(offset)));
  return {buffer.data(), length};
}

std::string_view Spool::view() {
  if (!mapping_ && size_ > 0) {
    void* mapping = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor_, 0);
    check_syscall(mapping == MAP_FAILED ? -1 : 0);
    mapping_ = mapping;
  }
  return {static_cast<const char*>(mapping_), size_};
}

}  // namespace hamlet
