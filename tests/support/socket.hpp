#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace hamlet::test {

/// A blocking TCP client on 127.0.0.1. It throws on an error, and after a timeout of one minute.
class Socket {
 public:
  /// A small `max_segment_bytes` limits what the kernel buffers for a client that does not read.
  explicit Socket(std::uint16_t port, int max_segment_bytes = 0);
  ~Socket();
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;

  void send(std::string_view bytes) const;

  /// Shuts down the sending side. Replies can still be read.
  void shutdown_send() const;

  /// Reads up to and including `delimiter`.
  std::string read_until(std::string_view delimiter);
  std::string read(std::size_t bytes);

  /// Reads until the server closes the connection.
  std::string read_to_end();

 private:
  bool receive();

  int descriptor_;
  std::string received_;
};

}  // namespace hamlet::test
