#include "server/corpus/bytes/file.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "classifier/text/format.hpp"
#include "server/corpus/bytes/decode.hpp"
#include "server/corpus/limits.hpp"

namespace hamlet::corpus {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_pipe_bytes_in_memory = 4 * mebibyte;

std::string describe_errno() { return std::generic_category().message(errno); }

[[noreturn]] void throw_read_error() {
  const std::string cause = describe_errno();
  throw Error(ErrorCode::io_error, "Cannot read the input: " + cause);
}

struct stat get_file_status(int descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) throw_read_error();
  return status;
}

Bytes get_file_bytes(int descriptor) {
  return {.descriptor = descriptor,
          .size = static_cast<std::uint64_t>(get_file_status(descriptor).st_size)};
}

}  // namespace

void FileDescriptor::reset(int descriptor) {
  if (descriptor_ >= 0) close(descriptor_);
  descriptor_ = descriptor;
}

OpenedSource::OpenedSource(const Source& source) {
  if (const auto* memory = std::get_if<std::string_view>(&source.bytes)) {
    bytes_ = Bytes::from_memory(*memory);
  } else if (const auto* file = std::get_if<Source::OpenFile>(&source.bytes)) {
    bytes_ = get_file_bytes(file->descriptor);
  } else {
    open_path(std::get<Source::Path>(source.bytes).name);
  }
  bytes_.is_truncated = source.is_truncated;
}

void OpenedSource::open_path(const std::string& name) {
  if (name == "-") {
    buffer_pipe(STDIN_FILENO);
    return;
  }
  path_ = name;
  while (path_.size() > 1 && path_.ends_with('/')) path_.pop_back();
  file_.reset(open(name.c_str(), O_RDONLY | O_CLOEXEC));
  if (file_.get() < 0) {
    const std::string cause = describe_errno();
    throw Error(ErrorCode::invalid_input,
                format_text("Cannot open {}: {}", make_printable(name), cause));
  }
  const mode_t mode = get_file_status(file_.get()).st_mode;
  is_directory_ = S_ISDIR(mode);
  if (S_ISREG(mode)) {
    bytes_ = get_file_bytes(file_.get());
  } else if (!is_directory_) {
    buffer_pipe(file_.get());
  }
}

void OpenedSource::buffer_pipe(int pipe) {
  Input input(path_, [pipe](std::span<char> output) -> std::size_t {
    const ssize_t count = TEMP_FAILURE_RETRY(::read(pipe, output.data(), output.size()));
    if (count < 0) throw_read_error();
    return count;
  });
  if (input.peek(max_pipe_bytes_in_memory).size() < max_pipe_bytes_in_memory) {
    input.throw_if_failed();
    pipe_content_ = input.get_window();
    bytes_ = Bytes::from_memory(pipe_content_);
    return;
  }
  spool_.emplace();
  do {
    spool_->append(input.get_window());
    input.skip(input.get_window().size());
  } while (input.read_more());
  bytes_ = get_file_bytes(spool_->get_descriptor());
}

DiskFile::DiskFile(const std::string& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) {
    error_ = "Cannot be opened: " + error.message();
  } else if (fs::is_directory(status)) {
    error_ = "a link to a directory, or an unreadable directory";
  } else if (!fs::is_regular_file(status)) {
    error_ = "not a regular file";
  } else if (const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
             descriptor < 0) {
    error_ = "Cannot be opened: " + describe_errno();
  } else {
    file_.reset(descriptor);
    bytes_ = get_file_bytes(descriptor);
  }
}

std::vector<std::string> list_files_recursively(const std::string& directory) {
  std::vector<std::string> files;
  for (std::vector<std::string> pending{directory}; !pending.empty();) {
    const std::string current = std::move(pending.back());
    pending.pop_back();
    std::error_code error;
    for (fs::directory_iterator entry(current, error); entry != end(entry);
         entry.increment(error)) {
      std::error_code ignored_error;
      const bool is_directory =
          !entry->is_symlink(ignored_error) && entry->is_directory(ignored_error);
      (is_directory ? pending : files).push_back(entry->path());
    }
    if (error) files.push_back(current);
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace hamlet::corpus
