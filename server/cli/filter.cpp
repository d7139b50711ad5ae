#include <cerrno>
#include <string_view>
#include <system_error>
#include <vector>

#include <unistd.h>

#include "classifier/text/format.hpp"
#include "server/cli/backend.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/terminal.hpp"
#include "server/net/buffer.hpp"
#include "storage/error.hpp"

namespace hamlet::cli {
namespace {

/// Retains every byte that it has read from standard input, even after an exception.
class StandardInput {
 public:
  std::string_view read_all() {
    for (; read_chunk(); unbuffered_ = {}) buffer_.append(unbuffered_);
    return buffer_.view();
  }

  /// Writes the bytes read so far, and then the rest of the input.
  void copy_to_output() {
    std::vector<char> scratch(chunk_.size());
    for (std::size_t offset = 0; offset < buffer_.size();) {
      const std::string_view chunk = buffer_.read(offset, scratch);
      write_output(chunk);
      offset += chunk.size();
    }
    do {
      write_output(unbuffered_);
    } while (read_chunk());
  }

 private:
  bool read_chunk() {
    const ssize_t size = read(STDIN_FILENO, chunk_.data(), chunk_.size());
    if (size < 0) {
      throw Error(ErrorCode::io_error, format_text("Cannot read standard input: {}.",
                                                   std::generic_category().message(errno)));
    }
    unbuffered_ = std::string_view(chunk_.data(), size);
    return size > 0;
  }

  std::vector<char> chunk_ = std::vector<char>(64 * 1024);
  std::string_view unbuffered_;  ///< The bytes in chunk_ that follow buffer_.
  net::BufferQuotas room_;
  net::Buffer buffer_{room_, {.max_memory_bytes = max_message_bytes}};
};

/// A process has one standard input and one standard output.
struct StandardStreams {
  StandardInput input;
  bool has_written_output = false;
};

StandardStreams& get_streams() {
  static StandardStreams instance;
  return instance;
}

}  // namespace

void run_filter(const Settings& settings) {
  const std::unique_ptr<Backend> backend = open_backend(settings, AccessMode::classify);
  const std::string_view message = get_streams().input.read_all();
  if (message.empty())
    throw Error(ErrorCode::file_not_found, "Standard input is empty. It must contain the message.");
  backend->filter_message(message, [](std::string_view chunk) {
    get_streams().has_written_output = true;
    write_output(chunk);
  });
}

void copy_unfiltered_message() {
  if (!get_streams().has_written_output && isatty(STDIN_FILENO) == 0)
    get_streams().input.copy_to_output();
}

}  // namespace hamlet::cli
