#include "tests/support/socket.hpp"

#include <array>
#include <cerrno>
#include <stdexcept>
#include <system_error>
#include <utility>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

namespace hamlet::test {
namespace {

std::size_t check_syscall(ssize_t result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

}  // namespace

Socket::Socket(std::uint16_t port, int max_segment_bytes)
    : descriptor_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval timeout{.tv_sec = 60, .tv_usec = 0};
  const int on = 1;
  setsockopt(descriptor_, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  setsockopt(descriptor_, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
  setsockopt(descriptor_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  setsockopt(descriptor_, IPPROTO_TCP, TCP_MAXSEG, &max_segment_bytes, sizeof max_segment_bytes);
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  check_syscall(connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address),
                "connect");
}

Socket::~Socket() { close(descriptor_); }

void Socket::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    bytes.remove_prefix(
        check_syscall(::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL), "send"));
  }
}

void Socket::shutdown_send() const { check_syscall(shutdown(descriptor_, SHUT_WR), "shutdown"); }

std::string Socket::read_until(std::string_view delimiter) {
  while (!received_.contains(delimiter)) {
    if (!receive()) throw std::runtime_error("closed after: " + received_);
  }
  return read(received_.find(delimiter) + delimiter.size());
}

std::string Socket::read(std::size_t bytes) {
  while (received_.size() < bytes) {
    if (!receive()) throw std::runtime_error("closed early");
  }
  std::string result = received_.substr(0, bytes);
  received_.erase(0, bytes);
  return result;
}

std::string Socket::read_to_end() {
  while (receive()) continue;
  return std::exchange(received_, {});
}

bool Socket::receive() {
  std::array<char, 64 * 1024> buffer;
  const std::size_t length =
      check_syscall(recv(descriptor_, buffer.data(), buffer.size(), 0), "recv");
  received_.append(buffer.data(), length);
  return length > 0;
}

}  // namespace hamlet::test
