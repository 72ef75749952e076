#include "srtctl/net/http_client.hpp"
#include "srtctl/net/http_server.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

class Http : public Test {
 protected:
  net::HttpResponse ask(net::HttpRequest request) {
    net::HttpResponse answer;
    if (request.url.starts_with('/')) request.url = net::http_url("127.0.0.1", server_->port(), request.url);
    client_.send(request, [&](net::HttpResponse response) {
      answer = std::move(response);
      loop_.stop();
    });
    loop_.run();
    return answer;
  }

  void serve(const std::shared_ptr<net::HttpExchange>& exchange) {
    if (exchange->path() == "/echo") return exchange->respond(201, "text/plain", exchange->body());
    if (exchange->path() == "/hang") return hung_.push_back(exchange);
    exchange->begin_stream("text/plain");
    for (const char* chunk : {"one ", "two ", "three"}) exchange->write(chunk);
    exchange->end_stream();
  }

  EventLoop loop_;
  std::vector<std::shared_ptr<net::HttpExchange>> hung_;
  std::unique_ptr<net::HttpServer> server_ =
      must(net::HttpServer::listen(loop_, "127.0.0.1", 0, [this](const auto& exchange) { serve(exchange); }));
  net::HttpClient client_{loop_};
};

TEST_F(Http, LargeBodiesAndStreamsShareAConnection) {
  const std::string body(5 * kMebibyte, 'x');
  const auto echoed = ask({.url = "/echo?a=1", .method = "POST", .body = body});
  EXPECT_EQ(echoed.status, 201);
  EXPECT_TRUE(echoed.body == body);
  EXPECT_EQ(ask({.url = "/stream"}).body, "one two three");
  EXPECT_EQ(ask({.url = "/stream"}).body, "one two three");
}

TEST_F(Http, EachWayToFailIsToldApart) {
  using enum net::HttpResponse::Outcome;
  EXPECT_EQ(ask({.url = "/hang", .timeout = Seconds(0.05)}).outcome, timed_out);
  EXPECT_EQ(ask({.url = net::http_url("127.0.0.1", free_port())}).outcome, refused);
  EXPECT_THAT(ask({.url = "/stream", .body_limit = 5}).error, HasSubstr("over 5 bytes"));
}

}  // namespace srtctl::test
