#include "srtctl/net/tcp.hpp"

#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

namespace srtctl::net {

void try_connect(EventLoop& loop, const std::string& address, int port, Seconds timeout,
                 std::function<void(Connection)> on_done) {
  struct Attempt {
    explicit Attempt(EventLoop& event_loop) : socket(event_loop.context()), deadline(event_loop) {}
    boost::asio::ip::tcp::socket socket;
    Timer deadline;
  };
  boost::system::error_code invalid;
  const auto host = boost::asio::ip::make_address(address, invalid);
  if (invalid) return loop.post([on_done = std::move(on_done)] { on_done(Connection::no_answer); });

  auto attempt = std::make_shared<Attempt>(loop);
  attempt->deadline.after(timeout, [&socket = attempt->socket] { socket.close(); });
  attempt->socket.async_connect({host, static_cast<std::uint16_t>(port)},
                                [attempt, on_done = std::move(on_done)](const boost::system::error_code& error) {
                                  attempt->deadline.cancel();
                                  if (!error) return on_done(Connection::accepted);
                                  const bool refused = error == boost::asio::error::connection_refused;
                                  on_done(refused ? Connection::refused : Connection::no_answer);
                                });
}

}  // namespace srtctl::net
