#include "server/common/service_manager.hpp"

#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <string_view>
#include <system_error>

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "server/common/log.hpp"

namespace hamlet {

void notify_ready() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets a variable.
  const char* path = std::getenv("NOTIFY_SOCKET");
  if (path == nullptr || *path == '\0') return;
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  const std::size_t length = std::string_view(path).copy(address.sun_path, sizeof address.sun_path);
  if (*path == '@') address.sun_path[0] = '\0';  // A name in the abstract namespace.

  constexpr std::string_view ready = "READY=1";
  const int descriptor = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  if (sendto(descriptor, ready.data(), ready.size(), 0, reinterpret_cast<sockaddr*>(&address),
             static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + length)) < 0) {
    log::warning("notify_failed", {{"cause", std::generic_category().message(errno)}});
  }
  close(descriptor);
}

}  // namespace hamlet
