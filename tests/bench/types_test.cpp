#include "srtctl/base/json_record.hpp"
#include "tests/bench/scripted_server.hpp"

namespace srtctl::test {

class BenchmarkTypes : public Test {
 protected:
  /// The API is on 10.0.0.1, with a prefill worker; the client is on 10.0.0.2, with the decode worker.
  Outcome compile(const std::string& benchmark, const std::string& more = "",
                  const std::string& frontend = "sglang-router", const std::string& engine = "sglang") const {
    workspace_.write("hosts", "n1 10.0.0.1\nn2 10.0.0.2\n");
    workspace_.write("recipe.yaml", fmt::format(R"(
schema: 2
name: types
model: {{path: "hf:org/weights", container: "registry/engine:1", precision: fp8}}
resources: {{gpu_type: h200, gpus_per_node: 1}}
engine: {}
frontend: {{type: {}, enable_multiple_frontends: false}}
roles:
  prefill: {{nodes: 1, workers: 1, args: {{served-model-name: org/served}}}}
  decode: {{nodes: 1, workers: 1, args: {{served-model-name: org/served}}}}
benchmark: {{placement: {{node: last_decode}}, {}}}
{})",
                                                engine, frontend, benchmark, more));
    return workspace_.srtctl(
        {"plan", "-f", "recipe.yaml", "--json", "--hosts", "hosts", "--job-id", "7", "-o", "/out"});
  }

  static Json step_of(const Outcome& outcome, std::string_view name = "benchmark") {
    const Json plans = outcome.json();
    for (const Json& step : plans.items().at(0)["steps"].items()) {
      if (step["name"].text() == name) return step;
    }
    throw std::runtime_error("no such step: " + outcome.err);
  }

  static Words lines_of(const Json& step) {
    Json::Array commands = step["before"].items();
    commands.push_back(step["argv"]);
    Words lines;
    for (const Json& command : commands) lines.push_back(join(must(record_from_json<Words>(command)), " "));
    return lines;
  }

  static Path script(std::string_view name) { return source_root() / "launchers/container" / name; }

  const std::string native_ = "type: sa-bench, isl: 64, osl: 8, concurrencies: [2, 10]";
  Workspace workspace_;
};

TEST_F(BenchmarkTypes, TextPromptsArePreparedInTheImageWhileTheWorkersStart) {
  const Outcome outcome = compile(native_ + ", tokenizer_mode: deepseek_v4");
  const Json setup = step_of(outcome, "benchmark-setup");
  EXPECT_EQ(setup["stage"], Json("serve"));
  EXPECT_THAT(setup["after"].items(), IsEmpty());
  EXPECT_THAT(setup["image"].text(), HasSubstr("engine:1"));
  EXPECT_THAT(lines_of(setup),
              ElementsAre(AllOf(HasSubstr("--tokenizer=org/weights"),
                                EndsWith("--custom-tokenizer=deepseek_v4 --chat-template 2_1 1_4 0_20 1_20 0_100"))));
  EXPECT_EQ(step_of(outcome)["params"]["prompt_folder"], Json("/out/7/runtime/scratch/prompts"));
}

TEST_F(BenchmarkTypes, IdsNeedAVocabularyAndCannotHaveATemplate) {
  const std::string ids = native_ + ", prompt_mode: ids";
  EXPECT_THAT(compile(ids + ", vocab_size: 100", "", "dynamo").out,
              AllOf(HasSubstr("\"vocab_size\": 100"), Not(HasSubstr("benchmark-setup"))));
  const Outcome refused = compile(ids + ", use_chat_template: true");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err + refused.out,
              AllOf(HasSubstr("need `vocab_size`"), HasSubstr("cannot have a chat template")));
}

TEST_F(BenchmarkTypes, EachWorkerIsToldItsOwnStepsToProfile) {
  const std::string profiling =
      "profiling: {type: torch, prefill: {start_step: 1, stop_step: 4}, decode: {start_step: 10, stop_step: 30}}";
  const Json profilers = step_of(compile(native_, profiling, "dynamo"))["params"]["profilers"];
  ASSERT_THAT(profilers.items(), SizeIs(2));
  EXPECT_THAT(dump_json(profilers.items()[1]["base_urls"]),
              ContainsRegex("10.0.0.2:[0-9]+/engine/control\", .*/engine\""));
  EXPECT_EQ(profilers.items()[1]["start_body"]["num_steps"], Json(20));

  const auto starts = HasSubstr("/start_profile");
  const auto stops = HasSubstr("/stop_profile");
  EXPECT_THAT(lines_of(step_of(compile("type: sglang-bench, isl: 64, osl: 8, concurrencies: [2]", profiling))),
              ElementsAre(starts, starts, HasSubstr("--host 10.0.0.1 --port 8000 --model org/served"), stops, stops));
}

TEST_F(BenchmarkTypes, EveryToolGetsTheRealAddressAndTheServedName) {
  for (const auto& [benchmark, words] :
       TextMap{{"type: gpqa", "--eval-name gpqa"},
               {"type: mmlu, repeat: 2", "--num-examples 200 --max-tokens 2048 --num-threads 512 --repeat 2"},
               {"type: gsm8k, top_k: 5", "--num-shots 5 --top-k 5"},
               {"type: longbenchv2, categories: [a, b]", "--max-context-length 128000 --categories a,b"},
               {"type: router", "--prefix-ratios 0.1 0.3 0.5 0.7 0.9"},
               {"type: mooncake-router", "--artifact-dir /logs/artifacts/served_conversation_7"}}) {
    EXPECT_THAT(lines_of(step_of(compile(benchmark))).back(),
                AllOf(HasSubstr("url http://10.0.0.1:8000"), HasSubstr("--model org/served"), HasSubstr(words)));
  }
  EXPECT_THAT(lines_of(step_of(compile("type: gsm8k", "", "dynamo", "vllm"))),
              ElementsAre(AllOf(HasSubstr("gsm8k.py --url http://10.0.0.1:8000"), HasSubstr("--model org/served"))));
}

TEST_F(BenchmarkTypes, ATraceIsReplayedAtEachConcurrencyWithItsGrace) {
  const Outcome outcome = compile(
      "type: trace-replay, trace_file: /data/t.jsonl, concurrencies: 2x4, aiperf_package: aiperf==0.9, "
      "grace_period_seconds: 900, aiperf_args: {benchmark-duration: 60}");
  EXPECT_THAT(lines_of(step_of(outcome, "benchmark-setup")).back(),
              EndsWith("pip install --quiet aiperf==0.9 tiktoken"));
  const auto replays = [](const std::string& concurrency) {
    return AllOf(HasSubstr("--input-file /data/t.jsonl"), HasSubstr("--concurrency " + concurrency),
                 EndsWith("--benchmark-duration 60 --benchmark-grace-period 900"));
  };
  EXPECT_THAT(lines_of(step_of(outcome)), ElementsAre(EndsWith("--request-count 5"), replays("2"), replays("4")));
}

TEST_F(BenchmarkTypes, AnEvalsResultsAreKeptAndTheirAbsenceFails) {
  const std::string name = "eval" + workspace_.root().filename().native();
  const auto eval = [&](const std::string& command) {
    return workspace_.run({"bash", script("keep-eval-results.sh"), name, "kept", "bash", "-c", command});
  };
  EXPECT_THAT(eval("true").err, HasSubstr("left no results"));
  EXPECT_EQ(eval(fmt::format("echo 1 > /tmp/{0}_m.json; touch -d '1 minute' /tmp/{0}_m.json; exit 3", name)).status, 3);
  EXPECT_EQ(workspace_.read("kept/" + name + "_m.json"), "1\n");
}

TEST_F(BenchmarkTypes, ResultsThatSglEvalLeavesInTheHomeFolderAreKeptToo) {
  workspace_.environment["HOME"] = workspace_.path("home");
  workspace_.write("home/.sgl_eval/sglang_run_eval/old/sgl_eval_mmlu_0", "of an earlier job");
  const Outcome outcome =
      workspace_.run({"bash", script("keep-eval-results.sh"), "mmlu", "kept", "bash", "-c",
                      "cd ~/.sgl_eval/sglang_run_eval; mkdir new; touch -d '1 minute' new/sgl_eval_mmlu_1"});
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(list_folder(workspace_.path("kept")), ElementsAre(workspace_.path("kept/mmlu_1")));
}

TEST_F(BenchmarkTypes, AnEvalThatTheImageCannotRunFailsBeforeTheWeightsLoad) {
  EXPECT_THAT(lines_of(step_of(compile("type: longbenchv2"), "benchmark-setup")),
              ElementsAre(AllOf(HasSubstr("check-eval.sh"), HasSubstr("--max-context-length"))));
  EXPECT_EQ(workspace_.run({"bash", script("check-eval.sh")}).status, 1);
  workspace_.write("sglang/test/run_eval.py", "print('usage: --eval-name NAME')");
  EXPECT_EQ(workspace_.run({"bash", script("check-eval.sh"), "--eval-name"}).status, 0);
  EXPECT_THAT(workspace_.run({"bash", script("check-eval.sh"), "--eval-name", "--max-context-length"}).err,
              HasSubstr("has no --max-context-length"));
}

TEST_F(BenchmarkTypes, AToolsProfilerCallTriesTheNextBaseAfterA404) {
  const ScriptedServer server;
  workspace_.run({"python3", script("http_call.py"), "post", "/go", "{}", server.url() + "/absent", server.url(),
                  server.url() + "/third"});
  EXPECT_THAT(server.received(), ElementsAre(Field(&Received::path, "/absent/go"), Field(&Received::path, "/go")));
}

TEST_F(BenchmarkTypes, Gsm8kScoresTheLastNumber) {
  const ScriptedServer server([](const auto& exchange, const Json& request, std::size_t) {
    const std::string& prompt = request["prompt"].text();
    const char* answer = prompt.ends_with("first\nAnswer:")    ? "2 times 600 is 1,200."
                         : prompt.ends_with("second\nAnswer:") ? "7"
                                                               : "no idea";
    exchange->respond(200, "application/json",
                      fmt::format(R"({{"choices": [{{"text": "{}"}}], "usage": {{"completion_tokens": 3}}}})", answer));
  });
  const auto problem = [](std::string_view question) {
    return fmt::format("{{\"question\": \"{}\", \"answer\": \"#### 1200\"}}\n", question);
  };
  const Path shots = workspace_.write("published/train.jsonl", problem("worked"));
  ASSERT_EQ(
      workspace_.run({"python3", script("http_call.py"), "download", "file://" + shots.native(), "data/train.jsonl"})
          .status,
      0);
  workspace_.write("data/test.jsonl",
                   problem("first") + problem("second") + problem("third") + problem("fourth") + problem("fifth"));
  const Outcome outcome =
      workspace_.run({"python3", script("gsm8k.py"), "--url", server.url(), "--model=m", "--data=data", "--output=out",
                      "--num-examples=4", "--max-tokens=9", "--num-shots=1", "--repeat=2", "--temperature=0"});
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(workspace_.read_json("out/gsm8k_run2.json")["accuracy"], Json(0.25));
  EXPECT_EQ(workspace_.read_json("out/gsm8k_run2.json")["invalid_rate"], Json(0.5));
  EXPECT_THAT(server.received().at(0).body["prompt"].text(),
              StartsWith("Question: worked\nAnswer: #### 1200\n\nQuestion: "));
}

}  // namespace srtctl::test
