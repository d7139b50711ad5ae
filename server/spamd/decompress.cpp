#include "server/spamd/decompress.hpp"

#include <array>
#include <memory>
#include <new>

#include <zlib.h>

#include "storage/error.hpp"

namespace hamlet::spamd {

void decompress_zlib(std::string_view compressed, net::Buffer& output) {
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> guard(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(compressed.data());
  stream.avail_in = static_cast<uInt>(compressed.size());

  std::array<char, 64 * 1024> chunk;
  int status = Z_OK;
  while (status == Z_OK) {
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = chunk.size();
    status = inflate(&stream, Z_NO_FLUSH);
    output.append({chunk.data(), chunk.size() - stream.avail_out});
    if (output.has_overflowed()) return;
  }
  if (status != Z_STREAM_END || stream.avail_in > 0) {
    throw Error(ErrorCode::invalid_input, "The body is not exactly one complete zlib stream.");
  }
}

}  // namespace hamlet::spamd
