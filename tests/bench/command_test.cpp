#include "srtctl/base/json_record.hpp"
#include "srtctl/plan/plan.hpp"
#include "srtctl/results/result_file.hpp"
#include "tests/bench/bench_command.hpp"

namespace srtctl::test {

TEST_F(BenchCommand, SendsSaBenchsRequestsAndWritesItsKeys) {
  const ScriptedServer server;
  workspace_.environment["OPENAI_API_KEY"] = "key";
  const Outcome outcome = bench(server, {"--isl", "1024", "--osl", "1024", "--vocab-size", "128000", "--concurrencies",
                                         "1", "--num-prompts-mult", "4", "--json", "--seed", "0"});
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.json()["points"].items().at(0)["valid"], Json(true));

  const std::vector<Received> received = server.received();
  ASSERT_THAT(received, SizeIs(1 + 2 + 4));
  Json second = received[4].body;
  EXPECT_THAT(second["prompt"].items(), SizeIs(866));
  EXPECT_EQ(second["prompt"].items().at(0), Json(86293 + 1));
  EXPECT_NE(received[1].body["prompt"].items().at(0), received[3].body["prompt"].items().at(0))
      << "the warm-up has other prompts";
  second.edit_members().erase("prompt");
  EXPECT_EQ(second, must(parse_json(R"({"model": "m \"1\"", "temperature": 0.0, "max_tokens": 1014, "logprobs": null,
      "stream": true, "stream_options": {"include_usage": true}, "ignore_eos": true})")));
  EXPECT_EQ(received[4].authorization, "Bearer key");
  EXPECT_EQ(received[4].connection, "close");

  const Json saved = result(1, "isl_1024_osl_1024");
  EXPECT_EQ(saved["input_lens"], Json(std::vector{991, 866, 936, 1011}));
  EXPECT_EQ(saved["total_output_tokens"], Json(886 + 1014 + 922 + 828));
  EXPECT_EQ(saved["generated_texts"], Json(Words(4, "é\"é\"")));
  EXPECT_EQ(saved["errors"], Json(Words(4, "")));
  EXPECT_EQ(saved["srtctl"]["prompt_mode"], Json("ids"));
  for (const auto& [key, value] : saved.members()) {
    // InferenceX's scripts divide every value whose key looks like a time, so those values must be numbers.
    EXPECT_TRUE(value.is_number() || !(key.ends_with("ms") || contains(key, "tpot"))) << key;
  }
}

TEST_F(BenchCommand, IdsWrapAroundTheVocabularyAndConnectionsCanBeKept) {
  const ScriptedServer server;
  ASSERT_EQ(bench(server, {"--isl", "250", "--reuse-connections", "--url", server.url() + "/v1/"}).status, 0);
  const Received last = server.received().back();
  EXPECT_EQ(last.connection, "");
  const Json::Array& ids = last.body["prompt"].items();
  ASSERT_GE(ids.size(), 200);
  for (std::size_t i = 5; i < ids.size(); ++i) ASSERT_EQ(ids[i].integer(), (*ids[i - 1].integer() + 1) % 100);
}

TEST_F(BenchCommand, AKeptConnectionThatTheServerClosesIsNoFailure) {
  const ScriptedServer server([](const auto& exchange, const Json& request, std::size_t number) {
    if (number != 5) ScriptedServer::answer_well(exchange, request, number);
  });
  ASSERT_EQ(bench(server, {"--reuse-connections", "--concurrencies", "1", "--num-warmup-mult", "0"}).status, 0);
  EXPECT_EQ(result(1)["completed"], Json(10));
}

TEST_F(BenchCommand, HoldsExactlyAsManyRequestsOpenAsTheConcurrency) {
  std::size_t most_open = 0;
  {
    // The server answers a request only while five are waiting, so the client must keep five in flight.
    const auto open = std::make_shared<std::vector<std::pair<ScriptedServer::Exchange, Json>>>();
    const ScriptedServer server([&, open](const auto& exchange, const Json& request, std::size_t number) {
      open->emplace_back(exchange, request);
      most_open = std::max(most_open, open->size());
      while (open->size() >= (number == 0 || number == 50 ? 1 : 5)) {
        ScriptedServer::answer_well(open->back().first, open->back().second, 0);
        open->pop_back();
      }
    });
    EXPECT_EQ(bench(server, {"--concurrencies", "5", "--num-warmup-mult", "0"}).status, 0);
  }
  EXPECT_EQ(most_open, 5);
}

TEST_F(BenchCommand, ARequestRateSpreadsTheRun) {
  const ScriptedServer server;
  ASSERT_EQ(bench(server, {"--request-rate", "40"}).status, 0);
  EXPECT_EQ(result()["request_rate"], Json(40.0));
  EXPECT_GT(result()["duration"].number(), 0.2);
}

TEST_F(BenchCommand, AFewFailuresAreNotedAndManyMakeThePointInvalid) {
  // The first point has requests 1 to 20, and the second 21 to 50.
  const ScriptedServer server([](const auto& exchange, const Json& request, std::size_t number) {
    if (number == 5 || number == 25) return exchange->respond(503, "text/plain", "overloaded");
    if (number == 26) return exchange->begin_stream("text/event-stream");
    ScriptedServer::answer_well(exchange, request, number);
  });
  const Outcome outcome = bench(server, {"--concurrencies", "2x3x1", "--num-warmup-mult", "0"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("1 of 20 requests failed (http_status): status 503: overloaded"));
  EXPECT_EQ(result(2)["srtctl"]["valid"], Json(true));
  EXPECT_EQ(result(3)["srtctl"]["reasons"], Json(Words{"failed_requests"}));
  EXPECT_EQ(result(3)["srtctl"]["failures"], Json(Json::Object{{"http_status", 1}, {"no_end", 1}}));
  EXPECT_EQ(result(3)["completed"], Json(28));
  EXPECT_EQ(result(1)["srtctl"]["valid"], Json(true));
}

TEST_F(BenchCommand, AServerThatDiesInTheWarmUpEndsTheBenchmark) {
  const ScriptedServer server([](const auto& exchange, const Json& request, std::size_t number) {
    if (number == 0) ScriptedServer::answer_well(exchange, request, number);
  });
  const Outcome outcome = bench(server, {"--concurrencies", "2x4", "--json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.json()["points"].items().at(0)["reasons"], Json(Words{"warmup_failed"}));
  EXPECT_EQ(outcome.json()["points"].items().at(1)["reasons"], Json(Words{"not_measured"}));
  EXPECT_THAT(server.received(), SizeIs(1 + 4));
}

TEST_F(BenchCommand, AnotherTokenizerIsFoundBeforeAnythingIsMeasured) {
  const ScriptedServer server([](const auto& exchange, const Json&, std::size_t) {
    ScriptedServer::stream(exchange, {ScriptedServer::chunk("length"), ScriptedServer::usage(320, 10)});
  });
  const Outcome outcome = bench(server);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("the server counts 320 tokens"));
  EXPECT_THAT(server.received(), SizeIs(1));
}

TEST_F(BenchCommand, ADataSetIsShuffledAndReadInBothForms) {
  const ScriptedServer server;
  workspace_.write(
      "chats.jsonl",
      "\xEF\xBB\xBF{\"prompt\": \"first prompt\", \"expected_output_len\": 3}\r\n\r\n{\"other\": 1}\r\n"
      R"({"input": {"messages": [{"role": "user", "content": "asked"}, {"role": "assistant", "content": "a"}], "num_tokens": 9}})"
      "\r\n{\"prompt\": \"last\", \"max_tokens\": 5, \"prompt_len\": 2}");
  const Outcome outcome = bench(server, {"--dataset", "chats.jsonl", "--concurrencies", "1", "--num-warmup-mult", "0"});
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("only 3 of 10 requests"), ContainsRegex("1 of 4 rows .* left out.* line 3")));
  EXPECT_EQ(server.received().at(1).body["prompt"], Json("asked"));
  EXPECT_EQ(result(1, "custom_chats")["input_lens"], Json(std::vector{9, 3, 2}));
  EXPECT_EQ(result(1, "custom_chats")["output_lens"], Json(std::vector{128, 3, 5}));
}

TEST_F(BenchCommand, BadInputIsRefusedWithItsCause) {
  const ScriptedServer server;
  workspace_.write("bad.jsonl", "{\"prompt\": \"a\"}\n{\"prompt\": \"b\", \"max_tokens\": \"many\"}\n");
  workspace_.write("few.jsonl", "{\"prompt\": \"a\"}\n");
  const std::vector<std::tuple<Words, int, std::string>> cases = {
      {{"--concurrencies", "4xx8"}, 2, "such as 4x8x16"},
      {{"--range-ratio", "80"}, 2, "from 0 to 1"},
      {{"--isl", "0"}, 2, "the input length"},
      {{"--prompt-mode", "text"}, 2, "--tokenizer is required"},
      {{"--url", "ftp://127.0.0.1:1"}, 1, "HTTP and HTTPS"},
      {{"--url", fmt::format("127.0.0.1:{}", free_port())}, 1, "nothing accepts connections"},
      {{"--dataset", "bad.jsonl"}, 1, "bad.jsonl:2: `max_tokens`"},
      {{"--dataset", "few.jsonl"}, 1, "too few for a concurrency of 2"}};
  for (const auto& [more, status, message] : cases) {
    const Outcome outcome = bench(server, more);
    EXPECT_EQ(outcome.status, status) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  Words limited = {"bash", "-c", "ulimit -n 100 && exec \"$@\"", "-", srtctl_program()};
  append(limited, arguments(server.url(), {"--concurrencies", "2x200"}));
  EXPECT_THAT(workspace_.run(limited).err, HasSubstr("the hard limit is 100"));
  EXPECT_THAT(server.received(), IsEmpty());
}

TEST_F(BenchCommand, AResultIsNeverOverwritten) {
  const ScriptedServer server;
  ASSERT_EQ(bench(server).status, 0);
  const Json first = result();
  EXPECT_THAT(bench(server).err, HasSubstr("exists"));
  EXPECT_EQ(result(), first);
}

TEST_F(BenchCommand, TheSummaryOfALargeResultHasAllButItsArrays) {
  const ScriptedServer server([](const auto& exchange, const Json& request, std::size_t number) {
    const Json text = Json::Object{{"text", std::string(9000, 'x') + R"("mean_ttft_ms": "input_lens":)"},
                                   {"finish_reason", "length"}};
    ScriptedServer::stream(exchange, {dump_json(Json::Object{{"choices", Json::Array{text}}}) + "\n",
                                      ScriptedServer::usage(std::ssize(request["prompt"].items()), 16 + number % 2)});
  });
  ASSERT_EQ(bench(server).status, 0);
  Json whole = result();
  for (const char* key : {"input_lens", "output_lens", "ttfts", "itls", "generated_texts", "errors"}) {
    EXPECT_TRUE(whole.edit_members().erase(key)) << key;
  }
  EXPECT_EQ(must(results::read_result_summary(
                workspace_.path("out/sa-bench_isl_64_osl_16/results_concurrency_2_gpus_0.json"))),
            whole);
}

TEST_F(BenchCommand, InAJobProfilersEncloseThePointsAndDecodeIsSlowedDownForEach) {
  const ScriptedServer server;
  const std::string params = replace_all(R"({"isl": 8, "osl": 2, "prompt_mode": "ids", "vocab_size": 50,
      "num_prompts_mult": 1, "num_warmup_mult": 1, "slow_down_urls": ["URL"], "slow_down_sleep_time": 0.5,
      "slow_down_wait_time": 600, "profilers": [{"base_urls": ["URL/absent", "URL"], "start_body": {"n": 5}}]})",
                                         "URL", server.url());
  const plan::Plan plan{.health = {.address = "127.0.0.1", .port = server.port()},
                        .benchmarks = {{.client = plan::Client::native,
                                        .step = "benchmark",
                                        .concurrencies = {1},
                                        .load = must(record_from_json<plan::Workload>(must(parse_json(params))))}}};
  workspace_.write("plan.json", dump_json(plan::to_json(plan)));
  ASSERT_EQ(workspace_.srtctl({"bench", "--job", "."}).status, 0);
  Words calls;
  for (const Received& call : server.received())
    calls.push_back(call.path == "/v1/completions" ? "ask" : call.path + dump_json(call.body));
  EXPECT_THAT(
      calls, ElementsAre("ask", R"(/absent/start_profile{"n": 5})", R"(/start_profile{"n": 5})", "ask",
                         R"(/slow_down{"forward_sleep_time": 0.5})", "ask", R"(/slow_down{"forward_sleep_time": null})",
                         "/absent/stop_profile{}", "/stop_profile{}"));
}

}  // namespace srtctl::test
