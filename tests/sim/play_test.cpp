#include <csignal>

#include "srtctl/record/window.hpp"
#include "srtctl/results/rollup.hpp"
#include "tests/sim/played_job.hpp"

namespace srtctl::test {

constexpr const char* kFirstWindow = "logs/power/windows/results_concurrency_4_gpus_5_ctx_1_gen_4.json";
constexpr const char* kFirstResult = "logs/sa-bench_isl_200_osl_40/results_concurrency_4_gpus_5_ctx_1_gen_4.json";

TEST(Play, TheClientMeasuresThroughProxyFrontendAndWorkers) {
  PlayedJob played;
  played.start_serving();
  played.start("benchmark");
  const Outcome outcome = played.task("benchmark", "n0").wait();
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("concurrency 4 (simulated)"));

  const Json result = played.workspace.read_json(kFirstResult);
  EXPECT_EQ(result["completed"], Json(40));
  EXPECT_EQ(result["simulated"], Json(true));
  EXPECT_EQ(result["srtctl"]["server_prompt_tokens"], result["total_input_tokens"]);
  const Json window = played.workspace.read_json(kFirstWindow);
  EXPECT_EQ(window["status"], Json("completed"));
  for (const char* key : {"benchmark_start_time_unix", "benchmark_end_time_unix", "duration"})
    EXPECT_EQ(window[key], result[key]);

  results::Results measured = results::recall_results(played.plan, played.job, nullptr);
  ASSERT_THAT(measured.points, AllOf(SizeIs(2), Each(Field(&record::Point::valid, true))));
  measured.points[0].reject("no power");
  must(results::write_rollups(played.plan, played.job, measured));
  const Json rollup = played.workspace.read_json("logs/benchmark-rollup.json");
  EXPECT_EQ(rollup["simulated"], Json(true));
  EXPECT_EQ(rollup["runs"].items().at(1)["ttft_p99_ms"], result["p99_ttft_ms"]);
  EXPECT_THAT(
      played.workspace.read("logs/benchmark-rollup.csv"),
      AllOf(HasSubstr("\r\nrehearsal (simulated),6,4,5,4,1,2,"), HasSubstr("(simulated) (invalid),6,4,5,4,1,4,")));

  for (const auto& [step, node] : TextMap{{"nginx", "n0"}, {"frontend", "n1"}, {"decode-0", "n2"}}) {
    played.task(step, node).signal(SIGTERM);
    EXPECT_EQ(played.task(step, node).wait().status, 0) << step;
  }
}

TEST(Play, TheApiAnswersChatTextAndBadRequests) {
  PlayedJob played;
  played.start_serving();
  const Json chat = must(
      parse_json(played.post("/v1/chat/completions", R"({"messages": [{"content": "hello"}], "max_tokens": 3})").body));
  EXPECT_EQ(chat["usage"]["completion_tokens"], Json(3));
  EXPECT_THAT(played.post("/v1/completions", R"({"prompt": "hi", "stream": true})").body, EndsWith("data: [DONE]\n\n"));
  EXPECT_EQ(played.post("/v1/completions", R"({"prompt": "hi", "model": "other"})").status, 400);
  EXPECT_THAT(played.get("nginx", "n0", "/v1/models").body, HasSubstr(R"("id": "m")"));
  played.start("eval");
  EXPECT_THAT(played.task("eval", "n0").wait().out, HasSubstr("eval was not run; in its place 4 requests"));
}

TEST(Play, AWorkerWhoseFollowerHangsIsMissing) {
  PlayedJob played("decode@n2:hang");
  for (const char* step : {"prefill-0", "decode-0", "frontend", "nginx"}) played.start(step);
  ASSERT_TRUE(
      eventually([&] { return played.instances() == 1 && played.get("decode-0", "n1", "/health").status == 503; }));
  EXPECT_THAT(played.get("nginx", "n0", "/health").body, AllOf(HasSubstr("prefill"), Not(HasSubstr("decode"))));
  EXPECT_EQ(played.post("/v1/completions", R"({"prompt": "hi"})").status, 503);
}

TEST(Play, PowerFollowsTheLoadOnAFollowersNodeAndASignalSavesThePoint) {
  PlayedJob played("worker:slow=300,dcgm@n2:throttle=1");
  played.plan.benchmarks[0].load.num_warmup_mult = 0;
  played.save_plan();
  played.start("dcgm");
  played.start("cpu");
  played.start_serving();
  const std::string power = R"(DCGM_FI_DEV_POWER_USAGE{gpu="1")";
  ASSERT_TRUE(eventually([&] { return played.reading("dcgm", "n2", power) == 150; }));
  ASSERT_TRUE(eventually([&] { return played.reading("cpu", "n2", "cpu_power_acpi_watts") == 95; }));

  played.start("benchmark");
  ASSERT_TRUE(eventually([&] { return path_exists(played.workspace.path(kFirstWindow)); }));
  EXPECT_TRUE(eventually([&] { return played.reading("dcgm", "n2", power) > 400; }));
  EXPECT_GT(played.reading("cpu", "n2", "cpu_power_acpi_watts"), 95);
  EXPECT_EQ(played.reading("dcgm", "n0", power), 150) << "no worker has this GPU";
  EXPECT_LT(played.reading("dcgm", "n2", R"(DCGM_FI_DEV_SM_CLOCK{gpu="1")"),
            played.reading("dcgm", "n2", R"(DCGM_FI_DEV_SM_CLOCK{gpu="0")"));

  played.task("benchmark", "n0").signal(SIGTERM);
  EXPECT_EQ(played.task("benchmark", "n0").wait().status, 1);
  EXPECT_EQ(must(record::read_window(played.workspace.path(kFirstWindow))).status, record::WindowStatus::interrupted);
  const auto points = results::recall_results(played.plan, played.job, nullptr).points;
  EXPECT_THAT(points.at(0).reasons, ElementsAre("interrupted"));
  EXPECT_THAT(points.at(1).reasons, ElementsAre("not_measured"));
}

TEST(Play, AStallMidStreamLeavesTheServerHealthyAndThePartialResult) {
  PlayedJob played("decode:stall@30");
  played.plan.benchmarks[0].load.stall_timeout_seconds = Seconds(3);
  played.save_plan();
  played.start_serving();
  played.start("benchmark");
  EXPECT_EQ(played.task("benchmark", "n0").wait().status, 1);
  EXPECT_EQ(played.instances(), 2);
  const Json result = played.workspace.read_json(kFirstResult);
  EXPECT_EQ(result["srtctl"]["reasons"], Json(Words{"stalled"}));
  EXPECT_THAT(result["completed"].integer(), Optional(AllOf(Gt(10), Lt(21))));
  EXPECT_EQ(played.workspace.read_json(kFirstWindow)["status"], Json("failed"));
}

TEST(Play, StreamsThatEndInAnErrorSpoilThePoint) {
  PlayedJob played("decode:error=4");
  played.start_serving();
  played.start("benchmark");
  EXPECT_EQ(played.task("benchmark", "n0").wait().status, 1);
  EXPECT_EQ(played.workspace.read_json(kFirstResult)["srtctl"]["failures"], Json(Json::Object{{"error_event", 10}}));
}

TEST(Play, HooksDoNotRunAndServicesPrintTheirReadyLine) {
  PlayedJob played("store:load=0.5");
  played.start("tune");
  played.start("store");
  EXPECT_EQ(played.task("tune", "n0").wait().status, 0);
  EXPECT_FALSE(path_exists(played.workspace.path("tuned")));
  EXPECT_TRUE(eventually([&] { return played.task("store", "n0").out().ends_with("weights: 50%\nGMS ready: 1\n"); }));
}

TEST(Play, StepsExitWhenAndAsTheyAreTold) {
  PlayedJob played("prefill:say=CUDA out of memory,prefill:exit=3,cpu:exit-once=0@serving");
  played.start("prefill-0");
  const Outcome crash = played.task("prefill-0", "n0").wait();
  EXPECT_EQ(crash.status, 3);
  EXPECT_THAT(crash.out, EndsWith("CUDA out of memory\n"));

  played.start("cpu");
  ASSERT_TRUE(eventually([&] { return played.get("cpu", "n2", "/metrics").ok(); }));
  played.workspace.write("events.jsonl", "{\"type\": \"healthy\"}\n");
  EXPECT_EQ(played.task("cpu", "n2").wait().status, 0);
  played.start("cpu");
  EXPECT_TRUE(eventually([&] { return played.get("cpu", "n2", "/metrics").ok(); }));
}

}  // namespace srtctl::test
