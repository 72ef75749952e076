// Servers that report the impossible, or never finish, and input that would not fit into memory.

#include <set>

#include "tests/bench/bench_command.hpp"

namespace srtctl::test {

using Script = ScriptedServer;

std::int64_t asked_of(const Json& request) { return request["max_tokens"].integer().value(); }
std::string usage_for(const Json& request, std::int64_t tokens) {
  return Script::usage(std::ssize(request["prompt"].items()), tokens);
}

TEST_F(BenchCommand, AFewTokensOverAreSpeculationAndManyAreAFault) {
  const ScriptedServer speculating([](const auto& exchange, const Json& request, auto) {
    Script::stream(exchange, {Script::chunk(), Script::chunk("length"), usage_for(request, asked_of(request) + 3)});
  });
  EXPECT_EQ(bench(speculating, {"-o", "few"}).status, 0);
  const ScriptedServer summing([](const auto& exchange, const Json& request, std::size_t number) {
    const std::int64_t asked = asked_of(request);
    Script::stream(exchange, {Script::chunk(), Script::chunk("length"),
                              usage_for(request, number == 0 ? asked : asked * (asked + 1) / 2)});
  });
  EXPECT_EQ(bench(summing, {"--num-warmup-mult", "0"}).status, 1);
  EXPECT_EQ(result()["srtctl"]["failures"]["long_output"], Json(20));
  EXPECT_EQ(result()["total_output_tokens"], Json(0));
}

TEST_F(BenchCommand, AnAnswerInOneChunkHasNoTpot) {
  const ScriptedServer server([](const auto& exchange, const Json& request, auto) {
    Script::stream(exchange,
                   {Script::chunk(), "data: {\"choices\": [{\"text\": \"\", \"finish_reason\": \"length\"}]}\n\n",
                    usage_for(request, asked_of(request))});
  });
  const Outcome done = bench(server, {"--json", "--goodput", "tpot:1000"});
  ASSERT_EQ(done.status, 0) << done;
  EXPECT_EQ(done.json()["points"].items().at(0)["median_tpot_ms"], Json());
  EXPECT_FALSE(result().contains("median_tpot_ms") || result().contains("p99_itl_ms"));
  EXPECT_EQ(result()["request_goodput"], Json(0.0));
}

TEST_F(BenchCommand, NoPromptIsSentTwiceAndLengthsStayThoseOfSaBench) {
  const ScriptedServer server;
  const Words points{"--concurrencies", "2x4", "--repeats", "2", "--vocab-size", "128000"};
  for (const Words& more : {Words{"--range-ratio", "1", "-o", "same"}, Words{"-o", "first"}, Words{"-o", "out"}})
    ASSERT_EQ(bench(server, joined(points, more)).status, 0);
  std::set<std::string> openings;
  for (const Received& request : server.received()) {
    const Json::Array& ids = request.body["prompt"].items();
    EXPECT_TRUE(openings.insert(dump_json(Json::Array(ids.begin(), ids.begin() + 4))).second);
  }
  ASSERT_EQ(bench(server, {"--seed", "0", "-o", "own", "--vocab-size", "128000"}).status, 0);
  EXPECT_EQ(result()["input_lens"],
            workspace_.read_json("own/sa-bench_isl_64_osl_16/results_concurrency_2_gpus_0.json")["input_lens"]);
}

TEST_F(BenchCommand, ASeedRepeatsThePromptsAndTheCacheThenSpoilsThePoint) {
  const ScriptedServer server([seen = std::set<std::string>()](const auto& exchange, const Json& request,
                                                               auto) mutable {
    const auto tokens = std::ssize(request["prompt"].items());
    const Json usage =
        Json::Object{{"prompt_tokens", tokens},
                     {"completion_tokens", asked_of(request)},
                     {"prompt_tokens_details",
                      Json::Object{{"cached_tokens", seen.insert(dump_json(request["prompt"])).second ? 0 : tokens}}}};
    Script::stream(exchange, {Script::chunk("length"), "data: " + dump_json(Json::Object{{"usage", usage}}) + "\n\n"});
  });
  EXPECT_EQ(bench(server, {"--seed", "7", "-o", "first"}).status, 0);
  EXPECT_EQ(bench(server, {"-o", "unseeded"}).status, 0);
  EXPECT_EQ(bench(server, {"--seed", "7"}).status, 1);
  EXPECT_EQ(result()["srtctl"]["reasons"], Json(Words{"prefix_cache"}));
}

TEST_F(BenchCommand, SaysWhenTheRequestRateWasNotReached) {
  const ScriptedServer server([](const auto& exchange, const Json& request, std::size_t number) {
    std::this_thread::sleep_for(Seconds(0.02));  // The server manages 50 requests a second.
    Script::answer_well(exchange, request, number);
  });
  const Outcome done = bench(server, {"--request-rate", "1000"});
  EXPECT_THAT(done.out, HasSubstr("the request rate was not reached: 1000 a second were offered"));
  const Json measured = result()["srtctl"];
  EXPECT_THAT(measured["achieved_request_rate"].number(), Optional(Le(50)));
  EXPECT_THAT(measured["max_slot_wait_seconds"].number(), Optional(Gt(0.3)));
}

TEST_F(BenchCommand, EndlessEmptyChunksAreAStall) {
  ScriptedServer server([&](const auto& exchange, const Json& request, std::size_t number) {
    if (number == 0) return Script::answer_well(exchange, request, number);
    exchange->begin_stream("text/event-stream");
    server.keep_sending(exchange, "data: {\"choices\": [{\"text\": \"\"}]}\n\n");
  });
  EXPECT_EQ(bench(server, {"--stall-timeout", "1", "--num-warmup-mult", "0"}).status, 1);
  EXPECT_EQ(result()["srtctl"]["reasons"], Json(Words{"stalled"}));
}

TEST_F(BenchCommand, AStreamEndsAtItsDoneThoughTheConnectionStaysOpen) {
  ScriptedServer server([&](const auto& exchange, const Json& request, auto) {
    exchange->begin_stream("text/event-stream");
    exchange->write(Script::chunk("length") + usage_for(request, asked_of(request)) + "data: [DONE]\n\n");
    server.keep_sending(exchange, ": still here\n\n");
  });
  const Outcome done = bench(server, {"--reuse-connections"});
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_EQ(result()["completed"], Json(20));
}

TEST_F(BenchCommand, ADataSetsPromptsCountAsTheServerCountsThem) {
  const ScriptedServer server([](const auto& exchange, const Json& request, auto) {
    Script::stream(exchange, {Script::chunk("length"), Script::usage(50, asked_of(request))});
  });
  workspace_.write("chats.jsonl", "{\"prompt\": \"guessed\"}\n{\"prompt\": \"wrong\", \"prompt_len\": 7}\n");
  ASSERT_EQ(bench(server, {"--dataset", "chats.jsonl"}).status, 0);
  EXPECT_EQ(result(2, "custom_chats")["total_input_tokens"], Json(100));
}

TEST_F(BenchCommand, WhatCannotFitIntoMemoryIsRefusedClearly) {
  const ScriptedServer server;
  for (const auto& [more, message] :
       {std::pair{Words{"--dataset", "/dev/zero"}, "a row may have at most 64 MiB"},
        {Words{"--concurrencies", "1000", "--num-prompts-mult", "10000", "--osl", "8192"}, "GB of memory"}}) {
    EXPECT_THAT(workspace_.run_within_memory(2048, joined({srtctl_program()}, arguments(server.url(), more))).err,
                HasSubstr(message));
  }
}

TEST_F(BenchCommand, ALargeResultOfAnotherClientIsReadInLittleMemory) {
  std::string gaps;
  while (gaps.size() < 100 * kMebibyte) gaps += "[0.0123456789, 0.0123456789, 0.0123456789, 0.0123456789], ";
  workspace_.write("out/sa-bench_isl_8_osl_8/results_concurrency_2_gpus_4.json",
                   R"({"generated_texts": ["a \" ] \\"], "itls": [)" + gaps +
                       R"([]], "max_concurrency": 2, "completed": 5, "output_throughput": 12.5})");
  const Outcome done = workspace_.run_within_memory(400, {srtctl_program(), "report", "out", "--json"});
  ASSERT_EQ(done.status, 0) << done;
  EXPECT_EQ(done.json()["jobs"].items().at(0)["points"].items().at(0)["output_tokens_per_second"], Json(12.5));
}

}  // namespace srtctl::test
