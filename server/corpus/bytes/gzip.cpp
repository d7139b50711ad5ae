// libarchive 3.6 does not verify gzip's checksum, so this format uses zlib directly.

#include <memory>
#include <new>

#define ZLIB_CONST
#include <zlib.h>

#include "server/corpus/bytes/archive.hpp"

namespace hamlet::corpus {
namespace {

class GzipReader {
 public:
  explicit GzipReader(Input& input) : input_(input) {
    constexpr int gzip_format = 16 + MAX_WBITS;
    if (inflateInit2(&stream_, gzip_format) != Z_OK) throw std::bad_alloc();
  }
  ~GzipReader() { inflateEnd(&stream_); }
  GzipReader(const GzipReader&) = delete;
  GzipReader& operator=(const GzipReader&) = delete;

  std::size_t read_some(std::span<char> output) {
    stream_.next_out = reinterpret_cast<Bytef*>(output.data());
    stream_.avail_out = static_cast<uInt>(output.size());
    while (stream_.avail_out == output.size()) {
      if (is_member_end_) {
        if (!input_.peek(2).starts_with("\x1F\x8B")) {
          input_.throw_if_failed();
          return 0;
        }
        inflateReset(&stream_);
      }
      inflate_some();
    }
    return output.size() - stream_.avail_out;
  }

 private:
  void inflate_some() {
    const std::string_view bytes = input_.peek(1);
    stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream_.avail_in = static_cast<uInt>(bytes.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    input_.skip(bytes.size() - stream_.avail_in);
    is_member_end_ = status == Z_STREAM_END;
    if (status == Z_OK || is_member_end_) return;
    if (status != Z_BUF_ERROR) {
      throw input_.mark_corrupt(stream_.msg != nullptr ? stream_.msg : zError(status));
    }
    input_.throw_if_failed();
    throw input_.make_error(ErrorCode::truncated_input, "is truncated");
  }

  Input& input_;
  z_stream stream_{};
  bool is_member_end_ = false;
};

}  // namespace

Input open_gzip(Input& input, ExpansionCallback on_expansion) {
  return {input.get_name(), [reader = std::make_shared<GzipReader>(input),
                             on_expansion = std::move(on_expansion)](std::span<char> output) {
            const std::size_t count = reader->read_some(output);
            on_expansion(count);
            return count;
          }};
}

}  // namespace hamlet::corpus
