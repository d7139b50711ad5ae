// Dovecot frames LZ4 blocks in its own way (src/lib-compression/iostream-lz4.h): a magic number,
// the maximum block size, then each block after its compressed size. There is no checksum.

#include <cstdint>
#include <memory>

#include <lz4.h>

#include "server/corpus/bytes/archive.hpp"
#include "server/corpus/limits.hpp"

namespace hamlet::corpus {
namespace {

class DovecotLz4Reader {
 public:
  explicit DovecotLz4Reader(Input& input) : input_(input) {}

  std::size_t read_some(std::span<char> output) {
    if (block_.empty()) {
      take_bytes(dovecot_lz4_magic.size());
      block_.resize(take_size());
    }
    while (unread_.empty()) {
      if (input_.get_window().empty() && !input_.read_more()) return 0;
      const std::string_view bytes = take_bytes(take_size());
      const int size =
          LZ4_decompress_safe(bytes.data(), block_.data(), static_cast<int>(bytes.size()),
                              static_cast<int>(block_.size()));
      if (size < 0) throw input_.mark_corrupt("an LZ4 block cannot be decompressed");
      unread_ = std::string_view(block_).substr(0, size);
    }
    const std::size_t count = unread_.copy(output.data(), output.size());
    unread_.remove_prefix(count);
    return count;
  }

 private:
  std::string_view take_bytes(std::size_t count) {
    const std::string_view bytes = input_.peek(count).substr(0, count);
    if (bytes.size() < count) {
      input_.throw_if_failed();
      throw input_.make_error(ErrorCode::truncated_input, "is truncated");
    }
    input_.skip(count);
    return bytes;
  }

  std::size_t take_size() {
    std::size_t size = 0;
    for (const char byte : take_bytes(sizeof(std::uint32_t))) {
      size = size << 8U | static_cast<unsigned char>(byte);
    }
    // Dovecot's own limit.
    if (size == 0 || size > mebibyte) throw input_.mark_corrupt("an LZ4 block has an invalid size");
    return size;
  }

  Input& input_;
  std::string block_;
  std::string_view unread_;
};

}  // namespace

Input open_dovecot_lz4(Input& input, ExpansionCallback on_expansion) {
  return {input.get_name(), [reader = std::make_shared<DovecotLz4Reader>(input),
                             on_expansion = std::move(on_expansion)](std::span<char> output) {
            const std::size_t count = reader->read_some(output);
            on_expansion(count);
            return count;
          }};
}

}  // namespace hamlet::corpus
