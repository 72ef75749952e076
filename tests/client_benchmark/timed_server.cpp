// timed_server FIRST_MS GAP_MS: streams a token a chunk with exactly this timing, on a port that it prints.

#include <deque>

#include "srtctl/base/limits.hpp"
#include "srtctl/base/terminal.hpp"
#include "srtctl/net/http_server.hpp"

namespace srtctl {
namespace {

constexpr std::string_view kChunk =
    R"(data: {"id":"cmpl-0123456789abcdef0123456789abcdef","object":"text_completion","created":1700000000,)"
    R"("model":"benchmark","choices":[{"index":0,"text":" token","logprobs":null,"finish_reason":null}],"usage":null})"
    "\n\n";

struct Stream {
  std::shared_ptr<net::HttpExchange> exchange;
  int tokens = 0;
  int sent = 0;
  Instant due;
};

/// All streams wait equally long, so they come due in the order in which they were added.
class DelayLine {
 public:
  DelayLine(EventLoop& loop, double milliseconds, std::function<void(Stream)> on_due)
      : timer_(loop), delay_(std::llround(1e6 * milliseconds)), on_due_(std::move(on_due)) {}

  void add(Stream stream) {
    stream.due += delay_;
    waiting_.push_back(std::move(stream));
    if (waiting_.size() == 1) wait();
  }

 private:
  void wait() {
    timer_.at(waiting_.front().due, [this] {
      for (const Instant time = now(); !waiting_.empty() && waiting_.front().due <= time;) {
        Stream stream = std::move(waiting_.front());
        waiting_.pop_front();
        on_due_(std::move(stream));
      }
      if (!waiting_.empty()) wait();
    });
  }

  Timer timer_;
  std::chrono::nanoseconds delay_;
  std::function<void(Stream)> on_due_;
  std::deque<Stream> waiting_;
};

class TimedServer {
 public:
  TimedServer(double first_ms, double gap_ms)
      : first_(loop_, first_ms, [this](Stream stream) { send(std::move(stream)); }),
        later_(loop_, gap_ms, [this](Stream stream) { send(std::move(stream)); }) {}

  void run() {
    const auto server = net::HttpServer::listen(loop_, "127.0.0.1", 0, [this](const auto& exchange) {
      constexpr std::string_view kKey = "\"max_tokens\":";
      const std::string& body = exchange->body();
      exchange->begin_stream("text/event-stream");
      first_.add(
          {.exchange = exchange, .tokens = std::atoi(body.c_str() + body.rfind(kKey) + kKey.size()), .due = now()});
    });
    print(fmt::format("{}\n", server.value()->port()));
    loop_.run();
  }

 private:
  void send(Stream stream) {
    if (++stream.sent < stream.tokens) {
      stream.exchange->write(kChunk);
      return later_.add(std::move(stream));
    }
    stream.exchange->write(
        fmt::format("{}data: {{\"choices\":[],\"usage\":{{\"completion_tokens\":{}}}}}\n\ndata: [DONE]\n\n", kChunk,
                    stream.tokens));
    stream.exchange->end_stream();
  }

  EventLoop loop_;
  DelayLine first_;
  DelayLine later_;
};

}  // namespace
}  // namespace srtctl

int main(int count, char** words) {
  if (count != 3) return 2;
  srtctl::raise_descriptor_limit();
  srtctl::TimedServer(std::atof(words[1]), std::atof(words[2])).run();
}
