#include "server/corpus/bytes/input.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include <unistd.h>

#include "classifier/huge_pages.hpp"
#include "classifier/limits.hpp"
#include "classifier/text/format.hpp"
#include "server/corpus/bytes/decode.hpp"

namespace hamlet::corpus {
namespace {

constexpr std::size_t chunk_bytes = 64 * 1024;

}  // namespace

Error make_input_error(std::string_view path, ErrorCode code, std::string_view predicate) {
  return {code, format_text("{} {}", path.empty() ? "The input" : make_printable(path), predicate)};
}

Input::Input(std::string name, const Bytes& bytes) : name_(std::move(name)), bytes_(bytes) {
  seek(0);
}

Input::Input(std::string name, ReadFunction read_some)
    : name_(std::move(name)), read_some_(std::move(read_some)) {}

void Input::skip(std::size_t count) {
  window_.remove_prefix(count);
  position_ += count;
}

bool Input::read_more() {
  if (extend_window()) return true;
  throw_if_failed();
  return false;
}

std::string_view Input::peek(std::size_t count) {
  while (window_.size() < count && extend_window()) {
  }
  return window_;
}

std::optional<std::string_view> Input::peek_all() {
  if (bytes_ && bytes_->size - position_ > max_message_bytes) return std::nullopt;
  if (bytes_ && bytes_->descriptor >= 0) {
    const std::size_t start = window_.empty() ? 0 : window_.data() - buffer_.data();
    reserve_with_huge_pages(buffer_, bytes_->size - position_);
    window_ = {buffer_.data() + start, window_.size()};
  }
  if (peek(max_message_bytes + 1).size() > max_message_bytes) return std::nullopt;
  throw_if_failed();
  return window_;
}

void Input::skip_to_end() {
  do {
    skip(window_.size());
  } while (read_more());
}

void Input::throw_if_failed() const {
  if (pending_error_) std::rethrow_exception(pending_error_);
  if (has_ended_ && bytes_ && bytes_->is_truncated)
    throw make_error(ErrorCode::truncated_input, "is truncated");
}

std::optional<std::uint64_t> Input::get_size() const {
  if (!bytes_ || bytes_->is_truncated) return std::nullopt;
  return bytes_->size;
}

void Input::seek(std::uint64_t position) {
  position_ = std::min(position, bytes_->size);
  window_ = {};
  has_ended_ = false;
}

Error Input::mark_corrupt(std::string_view cause) {
  Error error = make_error(ErrorCode::truncated_input, format_text("is corrupt: {}", cause));
  corruption_message_ = error.what();
  return error;
}

bool Input::extend_window() {
  const std::size_t window_size = window_.size();
  const std::size_t read_size =
      bytes_ ? std::min<std::uint64_t>(chunk_bytes, bytes_->size - position_ - window_size)
             : chunk_bytes;
  has_ended_ = has_ended_ || read_size == 0;
  if (has_ended_) return false;
  if (bytes_ && bytes_->descriptor < 0) {
    window_ = bytes_->memory.substr(bytes_->offset + position_, window_size + read_size);
    return true;
  }

  if (window_size > 0 && window_.data() != buffer_.data()) {
    std::memmove(buffer_.data(), window_.data(), window_size);
  }
  if (buffer_.size() < window_size + read_size) buffer_.resize(window_size + read_size);
  std::size_t count = 0;
  try {
    const std::span free_space(buffer_.data() + window_size, read_size);
    count = bytes_ ? read_from_file(free_space) : read_some_(free_space);
  } catch (const Error&) {
    pending_error_ = std::current_exception();
  }
  window_ = {buffer_.data(), window_size + count};
  has_ended_ = count == 0;
  return !has_ended_;
}

std::size_t Input::read_from_file(std::span<char> output) const {
  const auto offset = static_cast<off_t>(bytes_->offset + position_ + window_.size());
  const ssize_t count =
      TEMP_FAILURE_RETRY(pread(bytes_->descriptor, output.data(), output.size(), offset));
  if (count > 0) return count;
  throw make_error(ErrorCode::truncated_input,
                   count == 0 ? "shrank while it was read"
                              : "cannot be read: " + std::generic_category().message(errno));
}

}  // namespace hamlet::corpus
