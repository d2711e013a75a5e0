#include "http.hpp"

#define BOOST_ASIO_NO_DEPRECATED

#include <fcntl.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <chrono>
#include <list>
#include <system_error>
#include <vector>

#include <fmt/format.h>
#include "config.hpp"
#include "oddsmith/request.hpp"

namespace oddsmith::serve {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// A client has this long to send a request, and as long again for its body.
constexpr auto time_to_send = 60s;
/// A client may pause this long while it reads a reply, and `short_pause` if others need its room.
constexpr auto longest_pause = 600s;
constexpr auto short_pause = 30s;
/// When all places are taken, one who has not sent a whole request in this time gives way.
constexpr auto time_to_send_in_a_crowd = 250ms;

/// Threads with the stack that programs need. Asio's own pool takes the system's default: 512 KiB on macOS.
class Workers {
 public:
  explicit Workers(std::size_t count) {
    const auto serve = [](void* queue) -> void* { return static_cast<asio::io_context*>(queue)->run(), nullptr; };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 8 << 20);
    int error = 0;
    for (pthread_t thread{}; threads_.size() < count; threads_.push_back(thread)) {
      error = pthread_create(&thread, &attributes, serve, &queue);
      if (error != 0) break;
    }
    pthread_attr_destroy(&attributes);
    if (threads_.empty()) throw std::system_error(error, std::generic_category(), "cannot start a thread");
  }

  ~Workers() {
    queue.stop();
    for (const pthread_t thread : threads_) pthread_join(thread, nullptr);
  }

  asio::io_context queue;

 private:
  asio::executor_work_guard<asio::io_context::executor_type> keeps_waiting_{queue.get_executor()};
  std::vector<pthread_t> threads_;
};

class Connection;

/// What the connections share. Only the thread that runs `events` touches it.
struct Hub {
  /// Closes the connection that has kept us waiting longest among those that `may_go`. False if there is none.
  bool evict(const std::function<bool(const Connection&)>& may_go);

  const HttpHandler& handler;
  asio::io_context events{1};
  Workers workers{most_waiting_requests};
  std::list<Connection*> connections = {};
  std::size_t unsent_bytes = 0;
};

/// It lives for as long as a read, a write or a worker holds it.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Hub& hub, tcp::socket socket)
      : hub_(hub), socket_(std::move(socket)), place_(hub.connections.insert(hub.connections.end(), this)) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { close(); }

  void read_header() {
    wait_for_client(Phase::receiving, time_to_send);
    parser_.emplace().header_limit(largest_header);
    parser_->body_limit(largest_request);
    http::async_read_header(socket_, input_, *parser_, then(&Connection::screen));
  }

  void close() {
    if (!socket_.is_open()) return;
    error_code ignored;
    socket_.close(ignored);
    release_reply();
    hub_.connections.erase(place_);
  }

  [[nodiscard]] Clock::duration waited() const { return Clock::now() - waiting_since_; }
  [[nodiscard]] bool is_slow_to_send() const {
    return phase_ == Phase::receiving && waited() > time_to_send_in_a_crowd;
  }
  [[nodiscard]] bool has_stopped_reading() const { return phase_ == Phase::replying && waited() > short_pause; }

 private:
  enum class Phase { receiving, working, replying };
  using Handler = void (Connection::*)(error_code, std::size_t);

  /// The completion of an operation, which keeps the connection alive until it has taken the next step.
  struct Continuation {
    void operator()(error_code error, std::size_t bytes) const {
      if (self->socket_.is_open()) ((*self).*handler)(error, bytes);
    }
    std::shared_ptr<Connection> self;
    Handler handler;
  };
  Continuation then(Handler handler) { return {shared_from_this(), handler}; }

  void wait_for_client(Phase phase, Clock::duration patience) {
    phase_ = phase;
    waiting_since_ = Clock::now();
    deadline_.expires_after(patience);
    deadline_.async_wait([weak = weak_from_this()](error_code) {
      const auto self = weak.lock();
      if (self && self->phase_ != Phase::working && self->deadline_.expiry() <= Clock::now()) self->close();
    });
  }

  /// A body of no stated length, or a compressed one, would have no bound.
  void screen(error_code error, std::size_t) {
    if (error) return refuse(error);
    const auto& header = parser_->get();
    const bool plain = header.count(http::field::transfer_encoding) + header.count(http::field::content_encoding) == 0;
    const auto length = parser_->content_length();
    if (!plain || (header.method() == http::verb::post ? !length : length.value_or(0) != 0)) {
      return send_last(
          refusal(411, "usage", "a POST needs a body with a Content-Length and no encoding, and a GET takes none"));
    }
    if (parser_->is_done()) return answer({}, 0);
    wait_for_client(Phase::receiving, time_to_send);
    if (!boost::beast::iequals(header[http::field::expect], "100-continue")) return read_body({}, 0);
    constexpr std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
    asio::async_write(socket_, asio::buffer(go_on.data(), go_on.size()), then(&Connection::read_body));
  }

  void read_body(error_code error, std::size_t) {
    if (!error) http::async_read(socket_, input_, *parser_, then(&Connection::answer));
  }

  void refuse(error_code error) {
    if (error == http::error::body_limit) {
      send_last(refusal(413, "limit", fmt::format("the request is over {}", format_bytes(largest_request)),
                        "the command line takes larger programs"));
    } else if (error == http::error::header_limit || error == http::error::buffer_overflow) {
      send_last(refusal(431, "limit", fmt::format("the request's headers are over {}", format_bytes(largest_header))));
    } else if (parser_->got_some()) {
      send_last(refusal(400, "usage", "this is not a GET or POST request that the server can read"));
    }
  }

  void answer(error_code error, std::size_t) {
    if (error) return refuse(error);
    auto message = parser_->release();
    keeps_alive_ = message.keep_alive() && message.version() == 11;
    const auto request = std::make_shared<HttpRequest>();
    request->method = std::string(message.method_string());
    request->path = std::string(message.target().substr(0, message.target().find('?')));
    request->host = std::string(message[http::field::host]);
    if (message.count(http::field::origin) > 0) request->origin = std::string(message[http::field::origin]);
    request->local_address = socket_.local_endpoint(error).address().to_string();
    request->body = std::move(message.body());
    if (message.method() != http::verb::post) return send(hub_.handler(*request), message.method() == http::verb::head);

    phase_ = Phase::working;
    socket_.async_receive(asio::buffer(&peeked_, 1), tcp::socket::message_peek,
                          [self = shared_from_this(), request](error_code end, std::size_t) {
                            if (end) request->abandoned = true;
                          });
    asio::post(hub_.workers.queue, [self = shared_from_this(), request]() mutable {
      Hub& hub = self->hub_;
      // The connection goes back with the reply, so that it never ends on this thread.
      asio::post(hub.events, [reply = hub.handler(*request), self = std::move(self)]() mutable {
        error_code ignored;
        self->socket_.cancel(ignored);
        self->send(std::move(reply));
      });
    });
  }

  /// For a request that was not read to its end, which must never be taken for the start of another.
  void send_last(HttpReply reply) {
    keeps_alive_ = false;
    send(std::move(reply));
  }

  void send(HttpReply reply, bool only_header = false) {
    // Small replies are bounded by the number of connections.
    while (reply.body.size() > largest_quick_reply && hub_.unsent_bytes + reply.body.size() > most_unsent_bytes()) {
      if (!hub_.evict(&Connection::has_stopped_reading)) reply = busy_reply();
    }
    const auto reason = http::obsolete_reason(http::int_to_status(reply.status));
    header_ = fmt::format("HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\n", reply.status,
                          std::string(reason), reply.type, reply.body.size());
    reply.headers.emplace_back("X-Content-Type-Options", "nosniff");
    if (!keeps_alive_) reply.headers.emplace_back("Connection", "close");
    for (const auto& [name, value] : reply.headers) header_ += fmt::format("{}: {}\r\n", name, value);
    header_ += "\r\n";
    if (!only_header) body_ = std::move(reply.body);
    hub_.unsent_bytes += body_.size();
    sent_ = 0;
    write_more({}, 0);
  }

  void write_more(error_code error, std::size_t bytes) {
    if (error) return;
    sent_ += bytes;
    if (sent_ < header_.size() + body_.size()) {
      wait_for_client(Phase::replying, longest_pause);
      const std::array<asio::const_buffer, 2> rest{asio::buffer(header_) + sent_,
                                                   asio::buffer(body_) + (sent_ - std::min(sent_, header_.size()))};
      return socket_.async_write_some(rest, then(&Connection::write_more));
    }
    release_reply();
    if (keeps_alive_) return read_header();
    // Closing with unread input resets the connection, and the client would lose the reply.
    socket_.shutdown(tcp::socket::shutdown_send, error);
    wait_for_client(Phase::receiving, 5s);
    discard_input(error, 0);
  }

  void discard_input(error_code error, std::size_t) {
    input_.clear();
    if (!error) socket_.async_read_some(input_.prepare(largest_header), then(&Connection::discard_input));
  }

  void release_reply() {
    hub_.unsent_bytes -= body_.size();
    std::string().swap(body_);
  }

  Hub& hub_;
  tcp::socket socket_;
  std::list<Connection*>::iterator place_;
  asio::steady_timer deadline_{hub_.events};
  Phase phase_ = Phase::receiving;
  Clock::time_point waiting_since_;
  boost::beast::flat_buffer input_{2 * largest_header};
  std::optional<http::request_parser<http::string_body>> parser_;
  char peeked_ = 0;
  bool keeps_alive_ = false;
  std::string header_;
  std::string body_;
  std::size_t sent_ = 0;
};

bool Hub::evict(const std::function<bool(const Connection&)>& may_go) {
  Connection* slowest = nullptr;
  for (Connection* each : connections) {
    if (may_go(*each) && (slowest == nullptr || each->waited() > slowest->waited())) slowest = each;
  }
  if (slowest != nullptr) slowest->close();
  return slowest != nullptr;
}

class Listener {
 public:
  Listener(Hub& hub, const std::string& address, int port) : hub_(hub) {
    try {
      const tcp::endpoint place = *tcp::resolver(hub.events).resolve(address, std::to_string(port)).begin();
      acceptor_.open(place.protocol());
      ::fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);  // Or a browser that we start would keep the port.
      acceptor_.set_option(tcp::acceptor::reuse_address(true));
      acceptor_.bind(place);
      acceptor_.listen();
    } catch (const boost::system::system_error& failure) {
      const error_code& error = failure.code();
      throw std::runtime_error(
          fmt::format("cannot listen on {} port {}: {}", address, port,
                      error == asio::error::address_in_use  ? "it is in use; choose another with --port"
                      : error == asio::error::access_denied ? error.message()
                                                            : "that is not an address of this machine"));
    }
  }

  [[nodiscard]] int port() const { return acceptor_.local_endpoint().port(); }

  void accept() {
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      // An error mostly means that the system allows no more sockets.
      go_on(error || hub_.connections.size() + 1 >= most_connections);
      if (error) return;
      socket.set_option(tcp::no_delay(true), error);
      std::make_shared<Connection>(hub_, std::move(socket))->read_header();
    });
  }

 private:
  void go_on(bool is_full) {
    if (!is_full ||
        hub_.evict([](const Connection& each) { return each.is_slow_to_send() || each.has_stopped_reading(); })) {
      return accept();
    }
    pause_.expires_after(20ms);
    pause_.async_wait([this](error_code) { go_on(hub_.connections.size() >= most_connections); });
  }

  Hub& hub_;
  tcp::acceptor acceptor_{hub_.events};
  asio::steady_timer pause_{hub_.events};
};

}  // namespace

HttpReply refusal(int status, std::string_view kind, const std::string& message, std::string mend) {
  return {status, "application/json", error_json({Error::Kind::usage, message, std::move(mend)}, kind)};
}

HttpReply busy_reply() {
  HttpReply reply = refusal(503, "busy", "the server is busy with other long runs", "try again in a moment");
  reply.headers.emplace_back("Retry-After", "1");
  return reply;
}

void serve_http(const std::string& address, int port, const HttpHandler& handler,
                const std::function<void(int)>& ready) {
  Hub hub{handler};
  Listener listener(hub, address, port);
  listener.accept();
  ready(listener.port());
  while (true) {
    try {
      hub.events.run();
      return;
    } catch (const std::bad_alloc&) {
      continue;  // The connection that wanted the memory has ended, and the others go on.
    }
  }
}

}  // namespace oddsmith::serve
