#pragma once

#include <string_view>

#include "server/net/buffer.hpp"

namespace hamlet::spamd {

/// Decompresses one zlib stream into `output`, stopping if `output` overflows. Throws invalid_input
/// if the stream is corrupt, truncated or followed by other data.
void decompress_zlib(std::string_view compressed, net::Buffer& output);

}  // namespace hamlet::spamd
