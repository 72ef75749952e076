#include "srtctl/bench/reply.hpp"

#include "tests/bench/scripted_server.hpp"

namespace srtctl::test {

/// The reply to a request for 8 tokens after 100, when the stream comes in pieces of `step` bytes.
bench::Reply reply_to(std::string_view stream, std::size_t step = 4096, int status = 200, std::string_view error = "") {
  const bench::Request request{100, 8, 100};
  bench::Reply reply;
  bench::ReplyReader reader(request, reply);
  reader.set_status(status);
  for (std::size_t at = 0; at < stream.size(); at += step) reader.read(stream.substr(at, step), 1);
  reader.finish(error, 1);
  return reply;
}

const std::string kChunk = ScriptedServer::chunk();
const std::string kEnd = ScriptedServer::chunk("length") + ScriptedServer::usage(101, 8);

TEST(Reply, AGoodStreamReadsTheSameHoweverItIsCutOrFramed) {
  const std::string plain = ": ping\n\nevent: completion\nid: 1\n" + kChunk + kEnd + "data: [DONE]\n\n";
  for (const std::string& stream : {plain, replace_all(plain, "\n", "\r\n"), replace_all(plain, "data: ", "data:"),
                                    kChunk + std::string(trim(kEnd))}) {
    for (const std::size_t step : {1, 7, 4096}) {
      const bench::Reply reply = reply_to(stream, step);
      EXPECT_EQ(reply.fault, std::nullopt) << reply.error;
      EXPECT_EQ(reply.text, "é\"é\"");
      EXPECT_EQ(reply.output_tokens, 8);
      EXPECT_THAT(reply.gaps, SizeIs(1));
    }
  }
}

TEST(Reply, OnlyTheRightKeysCount) {
  const bench::Reply reply = reply_to(
      R"(data: {"choices":[{"logprobs":{"text":"no"},"text":"yes","finish_reason":"length"}],"error":null,)"
      R"("timings":{"completion_tokens":99},"usage":{"completion_tokens":8,"prompt_tokens_details":{"cached_tokens":64}}})");
  EXPECT_EQ(reply.fault, std::nullopt) << reply.error;
  EXPECT_EQ(reply.text, "yes");
  EXPECT_EQ(reply.output_tokens, 8);
  EXPECT_EQ(reply.cached_tokens, 64);
}

TEST(Reply, EachWayToFailHasItsName) {
  using enum bench::Fault;
  const std::vector<std::pair<std::string, bench::Fault>> cases = {
      {kChunk + R"(data: {"error": {"message": "KV transfer failed"}})" + "\n\n" + kEnd, error_event},
      {kChunk + R"(data: {"object": "error", "message": "no"})", error_event},
      {kChunk + "event: error\n: worker lost\n\n" + kEnd, error_event},
      {ScriptedServer::chunk("abort") + ScriptedServer::usage(100, 8), error_event},
      {kChunk + "data: {\"choices\": [\n\n" + kEnd, malformed},
      {kChunk + ScriptedServer::usage(100, 8), no_end},
      {kChunk + "data: [DONE]\n\n", no_usage},
      {ScriptedServer::usage(100, 8) + "data: [DONE]\n\n", short_output},
      {ScriptedServer::chunk("stop") + ScriptedServer::usage(100, 3), short_output},
      {ScriptedServer::chunk("length") + ScriptedServer::usage(500, 8), prompt_length}};
  for (const auto& [stream, fault] : cases) EXPECT_EQ(reply_to(stream).fault, fault) << stream;
  EXPECT_EQ(reply_to(kEnd, 4096, 200, "partial message").fault, no_end);
  EXPECT_EQ(reply_to("too large", 4096, 413).error, "status 413: too large");
  EXPECT_EQ(reply_to("", 4096, 0, "Connection refused").fault, connection);
}

}  // namespace srtctl::test
