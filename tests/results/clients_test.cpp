// The results of clients other than the native one, in local jobs with simulated servers.

#include "tests/support/jobs.hpp"

namespace srtctl::test {

class OtherClients : public Test {
 protected:
  Outcome run_with(const std::string& benchmark) {
    space_.write(
        "recipe.yaml",
        "{schema: 2, name: toy, model: {path: 'hf:example/toy', container: 'example/serve:1', precision: fp8},\n"
        " resources: {gpu_type: h100, gpus_per_node: 1}, engine: sglang, roles: {agg: {nodes: 1, workers: 1}},\n"
        " frontend: {type: sglang, enable_multiple_frontends: false}, benchmark: " +
            benchmark + "}\n");
    return space_.srtctl({"run", "-f", "recipe.yaml", "--simulate", "-o", "out"});
  }
  Outcome run_command(const std::string& command) {
    return run_with(
        dump_json(Json::Object{{"type", "custom"}, {"concurrencies", Json::Array{2}}, {"command", command}}));
  }
  JobFiles job() const { return only_job(space_.path("out")); }

  Workspace space_;
  const std::string bench_ =
      "\"$SRTCTL_BIN\" bench --url http://$SRT_FRONTEND_HOST:$SRT_FRONTEND_PORT --model toy --isl 16 --osl 4 "
      "--prompt-mode ids --vocab-size 1000 --concurrencies 2 --output ";
};

TEST_F(OtherClients, TheResultsOfACommandThatMarksNoWindowArePoints) {
  const Outcome done = run_command(bench_ + "$SRT_LOG_DIR/mine");
  ASSERT_EQ(done.status, 0) << done;
  const record::Point point = job().read_verdict().points.at(0);
  EXPECT_TRUE(point.valid);
  EXPECT_EQ(point.concurrency, 2);
  EXPECT_GT(point.output_tokens_per_second, 0);
}

TEST_F(OtherClients, AnotherClientsResultIsInvalidIfManyRequestsFailed) {
  const Outcome done = run_command(
      R"(echo '{"max_concurrency": 2, "num_prompts": 20, "completed": 18, "output_throughput": 9}' >$SRT_LOG_DIR/any.json)");
  EXPECT_EQ(done.status, 1) << done;
  EXPECT_THAT(job().read_verdict().points.at(0).reasons, ElementsAre("failed_requests"));
}

TEST_F(OtherClients, AKnownClientThatLeavesNoResultFails) {
  EXPECT_EQ(run_command(bench_ + "$SRT_LOG_DIR/mine --no-such-flag || true").status, 1);
  EXPECT_EQ(job().cause().kind, record::Fault::no_result);
}

TEST_F(OtherClients, AnAggregateOrSummaryThatCannotBeReadIsNamed) {
  const Outcome done = run_with(
      "{type: custom, concurrencies: [1], command: bash /infmax-workspace/benchmarks/srt_agentic.sh, "
      "env: {RESULT_FILENAME: r, CONC_LIST: '1', RESULT_DIR: /logs/agentic}}");
  ASSERT_EQ(done.status, 0) << done;
  const Path file = job().logs() / job().read_verdict().points.at(0).result;
  const auto judged_as = [&](const Path& changed, const std::string& text) {
    space_.write(changed, text);
    std::filesystem::remove(job().verdict());
    space_.srtctl({"bundle", "create", job().root});
    return job().read_verdict().points.at(0);
  };
  Json aggregate = must(read_json_file(file));
  aggregate.set("conc", 1.0);
  EXPECT_TRUE(judged_as(file, dump_json(aggregate)).valid);
  const Path summary = job().logs() / "agentic/conc_1/aiperf_artifacts/profile_export_aiperf.json";
  for (const char* damaged : {"", R"({"request_count": {"avg)", "[]", "{}",
                              R"({"request_count": {"avg": 5}, "error_request_count": {"avg": "9"}})",
                              R"({"request_count": {"avg": 5}, "request_latency": {"p50": "9"}})"}) {
    const record::Point point = judged_as(summary, damaged);
    EXPECT_THAT(point.reasons, ElementsAre("result_unreadable")) << damaged;
    EXPECT_THAT(point.notes, Contains(HasSubstr("profile_export_aiperf.json"))) << damaged;
  }
  EXPECT_THAT(judged_as(file, "{\"conc\": 1,").notes, Contains(HasSubstr(file.filename().native())));
  EXPECT_THAT(judged_as(file, R"({"conc": 1, "request_metrics": {}})").notes,
              Contains(HasSubstr("`num_requests_successful` must")));
  aggregate.set("request_metrics", must(parse_json(R"({"latency": {"ttft": {"p50": "0.2"}}})")));
  EXPECT_THAT(judged_as(file, dump_json(aggregate)).notes, Contains(HasSubstr("`ttft.p50` must be a number")));
}

TEST_F(OtherClients, AiperfsSummariesArePointsAndAreJudged) {
  const Outcome done = run_with("{type: trace-replay, trace_file: /trace.jsonl, concurrencies: [1, 11]}");
  ASSERT_EQ(done.status, 0) << done;
  const auto judged_with = [&](int errors, std::string_view throughput = "50") {
    space_.write(
        job().logs() / job().read_verdict().points.at(1).result,
        fmt::format(
            R"({{"request_count": {{"avg": 18}}, "error_request_count": {{"avg": {}}}, "total_isl": {{"avg": 900}},
  "total_osl": {{"avg": 100}}, "output_token_throughput": {{"avg": {}}}, "inter_token_latency": {{"p50": 7.5}}}})",
            errors, throughput));
    std::filesystem::remove(job().verdict());
    space_.srtctl({"bundle", "create", job().root});
    return job().read_verdict().points.at(1);
  };
  const record::Point point = judged_with(2);
  EXPECT_TRUE(point.valid);
  EXPECT_EQ(point.concurrency, 11);
  EXPECT_EQ(point.total_tokens_per_second, 500);
  EXPECT_EQ(point.median_tpot_ms, 7.5);
  EXPECT_THAT(judged_with(2, "Infinity").reasons, ElementsAre("result_unreadable"));
  EXPECT_THAT(judged_with(3).reasons, ElementsAre("failed_requests"));
}

}  // namespace srtctl::test
