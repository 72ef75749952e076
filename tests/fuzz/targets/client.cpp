#include <netinet/in.h>
#include <sys/socket.h>

#include "srtctl/bench/reply.hpp"
#include "srtctl/net/http_stream.hpp"
#include "tests/fuzz/targets/target.hpp"

namespace srtctl::fuzz {
namespace {

Words stream_seeds(const Path&) {
  return {R"(: ping
data: {"choices": [{"text": "a\u00e9", "finish_reason": null}], "usage": null}

data: {"choices": [{"delta": {"content": "b"}, "finish_reason": "length"}]}

data: {"choices": [], "usage": {"prompt_tokens": 8, "completion_tokens": 2, "prompt_tokens_details": {"cached_tokens": 4}}}

data: [DONE]
)",
          R"(data: {"choices": [{"finish_reason": "stop"}], "usage": {"prompt_tokens": -9223372036854775808}})",
          "event: error\r\ndata: {\"error\": {\"message\": \"no\", \"code\": 500}}\r\n\r\n"};
}

std::string reply_when_cut(std::string_view stream, std::size_t piece) {
  const bench::Request request{.prompt_tokens = 8, .output_tokens = 2, .exact_prompt_tokens = 8};
  bench::Reply reply;
  bench::ReplyReader reader(request, reply);
  reader.set_status(200);
  for (std::size_t at = 0; at < stream.size(); at += piece) reader.read(stream.substr(at, piece), 1);
  reader.finish("", 2);
  require(reply.fault.has_value() || reply.output_tokens >= 2, "a reply that counts has all its tokens");
  require(reply.fault.has_value() != reply.error.empty(), "a fault, and nothing else, has a reason");
  require(reply.prompt_tokens.value_or(0) >= 0 && reply.cached_tokens.value_or(0) >= 0, "no count is negative");
  return fmt::format("{} {} {} {}", reply.error, reply.text, reply.gaps.size(), reply.output_tokens);
}

void check_stream(std::string_view input) {
  require_same(reply_when_cut(input, 3), reply_when_cut(input, input.size()), "it does not matter how bytes arrive");
}

Words response_seeds(const Path&) {
  return {
      "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"
      "5\r\nhello\r\n1;x=y\r\n!\r\n0\r\nTrailer: 1\r\n\r\n",
      "HTTP/1.1 503 Busy\r\nContent-Length: 4\r\nConnection: close\r\n\r\nbusy", "HTTP/1.0 200 OK\r\n\r\nto the end"};
}

struct Response : net::StreamListener {
  void on_head(int, std::string_view) override { require(heads++ == 0 && ends == 0, "a response has one head"); }
  void on_body(std::string_view bytes) override {
    require(heads == 1 && ends == 0, "the body comes between the head and the end");
    size += bytes.size();
  }
  void on_end(std::string_view error) override {
    require(!error.empty() || heads == 1, "a whole response has a head");
    ++ends;
  }

  int heads = 0;
  int ends = 0;
  std::size_t size = 0;
};

/// Listens on a free loopback port, and answers with any bytes.
class RawServer {
 public:
  RawServer() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    require(::bind(socket_.get(), generic, size) == 0 && ::listen(socket_.get(), 1) == 0 &&
                ::getsockname(socket_.get(), generic, &size) == 0,
            "the server listens");
    port = ntohs(address.sin_port);
  }

  Descriptor answer(std::string_view bytes) const {
    Descriptor connection(::accept(socket_.get(), nullptr, nullptr));
    ::send(connection.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    ::shutdown(connection.get(), SHUT_WR);
    return connection;
  }

  int port = 0;

 private:
  Descriptor socket_{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
};

void check_response(std::string_view input) {
  static const RawServer server;
  EventLoop loop;
  Response response;
  net::HttpStream stream(loop, {"127.0.0.1", server.port});
  stream.send(net::request_message(net::request_head("POST", "here", "/", true), "{}"), true, response);
  const Descriptor connection = server.answer(input);
  loop.run();
  require(response.ends == 1 && response.size <= input.size(), "a response ends once, with no more than was sent");
}

const Registration kStream("events", {stream_seeds, check_stream});
const Registration kResponse("http", {response_seeds, check_response});

}  // namespace
}  // namespace srtctl::fuzz
