#include "client.hpp"

#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace oddsmith::serve {

bool Client::has_left() {
  if (!socket_) socket_ = find_socket();
  if (!socket_) return true;  // A connection that was reset has no peer to be found by.
  pollfd watch{.fd = *socket_, .events = POLLRDHUP, .revents = 0};
  return ::poll(&watch, 1, 0) > 0;
}

/// cpp-httplib 0.11 gives a handler the peer's address but not the socket. Descriptors are handed out lowest first, so
/// the search is short, and only a request that has already taken long makes it.
std::optional<int> Client::find_socket() const {
  const long descriptors = std::min(::sysconf(_SC_OPEN_MAX), 1L << 14);
  for (int descriptor = 0; descriptor < descriptors; ++descriptor) {
    sockaddr_storage storage{};
    auto* const peer = reinterpret_cast<sockaddr*>(&storage);
    socklen_t size = sizeof storage;
    std::array<char, NI_MAXHOST> address;
    std::array<char, NI_MAXSERV> port;
    if (::getpeername(descriptor, peer, &size) == 0 &&
        ::getnameinfo(peer, size, address.data(), address.size(), port.data(), port.size(),
                      NI_NUMERICHOST | NI_NUMERICSERV) == 0 &&
        address.data() == address_ && port.data() == std::to_string(port_)) {
      return descriptor;
    }
  }
  return std::nullopt;
}

}  // namespace oddsmith::serve
