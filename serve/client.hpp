#pragma once

#include <optional>
#include <string>

namespace oddsmith::serve {

/// The far end of a request's connection.
class Client {
 public:
  Client(std::string address, int port) : address_(std::move(address)), port_(port) {}

  /// Whether it has closed the connection, and so waits for no reply.
  bool has_left();

 private:
  [[nodiscard]] std::optional<int> find_socket() const;

  std::string address_;
  int port_;
  std::optional<int> socket_;
};

}  // namespace oddsmith::serve
