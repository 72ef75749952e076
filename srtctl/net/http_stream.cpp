#include "srtctl/net/http_stream.hpp"

#include <sys/socket.h>

#include <optional>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>

namespace srtctl::net {

using ErrorCode = boost::system::error_code;

class TlsContext {
 public:
  explicit TlsContext(std::string host_name) : host(std::move(host_name)) {
    ErrorCode ignored;
    context.set_default_verify_paths(ignored);
    context.set_verify_mode(boost::asio::ssl::verify_peer);
    X509_VERIFY_PARAM* wanted = SSL_CTX_get0_param(context.native_handle());
    is_address = X509_VERIFY_PARAM_set1_ip_asc(wanted, host.c_str()) == 1;
    if (!is_address) X509_VERIFY_PARAM_set1_host(wanted, host.c_str(), host.size());
  }

  std::string host;
  bool is_address = false;
  boost::asio::ssl::context context{boost::asio::ssl::context::tls_client};
};

std::shared_ptr<TlsContext> tls_for(std::string host) { return std::make_shared<TlsContext>(std::move(host)); }

/// A Beast body type that passes each piece to the listener, and stores nothing.
struct HandedOnBody {
  using value_type = StreamListener*;

  struct reader {
    template <class Header>
    reader(Header&, value_type& body) : listener(body) {}

    void init(const boost::optional<std::uint64_t>&, ErrorCode& error) { error = {}; }
    void finish(ErrorCode& error) { error = {}; }
    std::size_t put(boost::asio::const_buffer bytes, ErrorCode& error) {
      error = {};
      listener->on_body({static_cast<const char*>(bytes.data()), bytes.size()});
      return bytes.size();
    }

    value_type& listener;
  };
};

class HttpStream::Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(EventLoop& loop, Endpoint server) : loop_(loop), server_(std::move(server)), socket_(loop.context()) {}

  void send(std::string message, bool keep_alive, StreamListener& listener) {
    listener_ = &listener;
    keep_alive_ = keep_alive;
    is_reused_ = socket_.is_open();
    received_.clear();
    await_response();
    if (const ErrorCode error = is_reused_ ? ErrorCode() : begin_connecting()) {
      return loop_.post([self = shared_from_this(), error] { self->end(error); });
    }
    message_ = std::move(message);
    server_.tls && !is_reused_ ? shake_hands() : write();
  }

  std::shared_ptr<Connection> another() const { return std::make_shared<Connection>(loop_, server_); }

  void close() {
    listener_ = nullptr;
    ErrorCode ignored;
    socket_.close(ignored);
  }

 private:
  using Tcp = boost::asio::ip::tcp;
  using Socket = boost::asio::basic_stream_socket<Tcp, boost::asio::io_context::executor_type>;
  static constexpr std::size_t kReadSize = 4096;

  // This does not wait for the connection. The write that follows waits for the TCP handshake and reports its failure,
  // which saves a turn of the event loop.
  ErrorCode begin_connecting() {
    ErrorCode error;
    const Tcp::endpoint endpoint(boost::asio::ip::make_address(server_.address, error),
                                 static_cast<std::uint16_t>(server_.port));
    if (!error) socket_.open(endpoint.protocol(), error);
    if (!error) socket_.native_non_blocking(true, error);
    if (!error) socket_.set_option(Tcp::no_delay(true), error);
    // Close with a reset. Otherwise each closed connection would hold its port for a minute, and a few hundred requests
    // a second would use up all ports.
    if (!error) socket_.set_option(Tcp::socket::linger(true, 0), error);
    if (error) return error;
    use_odd_ports_too();
    const int result = ::connect(socket_.native_handle(), endpoint.data(), static_cast<socklen_t>(endpoint.size()));
    return result == 0 || errno == EINPROGRESS ? ErrorCode() : ErrorCode(errno, boost::system::system_category());
  }

  /// Linux searches the even ports first, which makes each connect slow once 14,000 connections are open. From 6.8 on,
  /// Linux does not do that for a socket that has its own port range. The system's range still applies.
  void use_odd_ports_too() {
    constexpr int kLocalPortRange = 51;  // IP_LOCAL_PORT_RANGE, which older headers lack.
    constexpr std::uint32_t kFromOneUp = 1;
    ::setsockopt(socket_.native_handle(), IPPROTO_IP, kLocalPortRange, &kFromOneUp, sizeof kFromOneUp);
  }

  void await_response() {
    parser_.emplace().body_limit(std::numeric_limits<std::uint64_t>::max());
    parser_->get().body() = listener_;
  }

  void shake_hands() {
    tls_.emplace(socket_, server_.tls->context);
    if (!server_.tls->is_address) SSL_set_tlsext_host_name(tls_->native_handle(), server_.tls->host.c_str());
    tls_->async_handshake(boost::asio::ssl::stream_base::client, [self = shared_from_this()](const ErrorCode& error) {
      if (!error) return self->write();
      const long verdict = SSL_get_verify_result(self->tls_->native_handle());
      self->end(error, verdict == X509_V_OK ? "" : fmt::format(": {}", X509_verify_cert_error_string(verdict)));
    });
  }

  void write() {
    auto on_written = [self = shared_from_this()](const ErrorCode& error, std::size_t) {
      if (!self->is_reused_) std::string().swap(self->message_);
      // Read even though the write failed. A server that refuses a request may answer before it has read the whole
      // request.
      self->write_error_ = error;
      self->read();
    };
    if (tls_) return boost::asio::async_write(*tls_, boost::asio::buffer(message_), std::move(on_written));
    boost::asio::async_write(socket_, boost::asio::buffer(message_), std::move(on_written));
  }

  void read() {
    if (!listener_) return;
    auto on_some = [self = shared_from_this()](const ErrorCode& error, std::size_t size) {
      // Many servers close a connection without ending TLS first. HTTP's own framing shows if anything is missing.
      const bool is_closed = error == boost::asio::ssl::error::stream_truncated;
      if (self->listener_) self->on_read(is_closed ? boost::asio::error::eof : error, size);
    };
    if (tls_) return tls_->async_read_some(received_.prepare(kReadSize), std::move(on_some));
    socket_.async_read_some(received_.prepare(kReadSize), std::move(on_some));
  }

  void on_read(ErrorCode error, std::size_t size) {
    // A server may close a kept connection at any moment. It has then not taken the request, so the request is sent
    // again.
    if (error && is_reused_ && !parser_->got_some()) {
      socket_.close(error);
      return send(std::move(message_), keep_alive_, *listener_);
    }
    if (error == boost::asio::error::eof && parser_->got_some()) {
      parser_->put_eof(error);
      keep_alive_ = false;
      return end(error);
    }
    if (error) return end(write_error_ ? write_error_ : error);
    received_.commit(size);
    while (!error && received_.size() > 0 && !parser_->is_done()) {
      const bool had_head = parser_->is_header_done();
      received_.consume(parser_->put(received_.data(), error));
      if (had_head || !parser_->is_header_done()) continue;
      // An interim response, such as `100 Continue`, comes before the real one.
      if (parser_->get().result_int() / 100 == 1) {
        await_response();
        continue;
      }
      listener_->on_head(static_cast<int>(parser_->get().result_int()),
                         parser_->get()[boost::beast::http::field::content_type]);
      parser_->eager(true);
    }
    if (error == boost::beast::http::error::need_more) error = {};
    if (error || parser_->is_done()) return end(error);
    read();
  }

  void end(const ErrorCode& error, const std::string& detail = "") {
    StreamListener* listener = std::exchange(listener_, nullptr);
    if (error || !keep_alive_ || !parser_->keep_alive() || received_.size() > 0) close();
    if (listener) listener->on_end(error ? error.message() + detail : "");
  }

  EventLoop& loop_;
  Endpoint server_;
  Socket socket_;
  std::optional<boost::asio::ssl::stream<Socket&>> tls_;
  std::string message_;
  boost::beast::flat_buffer received_;
  std::optional<boost::beast::http::response_parser<HandedOnBody>> parser_;
  StreamListener* listener_ = nullptr;
  ErrorCode write_error_;
  bool keep_alive_ = false;
  bool is_reused_ = false;
};

HttpStream::HttpStream(EventLoop& loop, Endpoint server)
    : connection_(std::make_shared<Connection>(loop, std::move(server))) {}

HttpStream::~HttpStream() { connection_->close(); }

void HttpStream::send(std::string message, bool keep_alive, StreamListener& listener) {
  connection_->send(std::move(message), keep_alive, listener);
}

void HttpStream::hang_up() {
  connection_->close();
  // The connection's cancelled read has not completed yet, and its completion must not reach the next request.
  connection_ = connection_->another();
}

std::string request_head(std::string_view method, std::string_view host, std::string_view path, bool keep_alive) {
  return fmt::format("{} {} HTTP/1.1\r\nHost: {}\r\nAccept: */*\r\nContent-Type: application/json\r\n{}", method, path,
                     host, keep_alive ? "" : "Connection: close\r\n");
}

std::string request_message(std::string_view head, std::string_view body) {
  std::string message = fmt::format("{}Content-Length: {}\r\n\r\n", head, body.size());
  message += body;
  return message;
}

}  // namespace srtctl::net
