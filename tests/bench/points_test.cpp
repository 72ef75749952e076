#include "srtctl/bench/points.hpp"

#include "srtctl/bench/aggregate.hpp"
#include "srtctl/power/package/layout.hpp"
#include "srtctl/record/window.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

TEST(Points, ACustomBenchmarkHasThoseThatItMarksOrThatTelemetryExpects) {
  const Workspace workspace;
  const record::JobDirectory job{workspace.root()};
  plan::Plan plan{.workload = {.type = "custom", .concurrencies = {1, 2, 4, 8}}};
  EXPECT_THAT(bench::read_points(plan, job), IsEmpty());
  plan.telemetry = {.gpu = plan::Leg{}};
  EXPECT_THAT(bench::read_points(plan, job), SizeIs(4));

  workspace.write("logs/c1.json", R"({"completed": 3, "output_throughput": 12.5})");
  for (const auto& [concurrency, status] : {std::pair{1, record::WindowStatus::completed},
                                            {2, record::WindowStatus::completed},
                                            {4, record::WindowStatus::running}}) {
    must(record::write_window(
        power::package_of(plan, job).windows(),
        {.result_path = fmt::format("c{}.json", concurrency), .concurrency = concurrency, .status = status}));
  }
  const auto points = bench::read_points(plan, job);
  Words verdicts;
  for (const record::Point& point : points) verdicts.push_back(point.valid ? "valid" : join(point.reasons, ","));
  EXPECT_THAT(verdicts, ElementsAre("valid", "result_missing", "interrupted", "not_measured"));
  EXPECT_EQ(points[0].output_tokens_per_second, 12.5);
}

class Aggregate : public Test {
 protected:
  Json result_ = must(parse_json(R"({"max_concurrency": 8, "model_id": "m", "total_token_throughput": 1200.0,
      "output_throughput": 400.0, "median_ttft_ms": 250.0, "p99.9_tpot_ms": 20.0, "std_tpot_ms": 0.0})"));
  TextMap environment_ = {{"RUNNER_TYPE", "gb200"},  {"IMAGE", "i"},       {"MODEL_PREFIX", "p"},
                          {"FRAMEWORK", "f"},        {"PRECISION", "fp8"}, {"SPEC_DECODING", "none"},
                          {"DISAGG", "false"},       {"ISL", "8"},         {"OSL", "1"},
                          {"RESULT_FILENAME", "run"}};

  Json of_file(const std::string& name) {
    for (const std::string role : {"PREFILL", "DECODE"}) {
      environment_.update(
          {{role + "_TP", "4"}, {role + "_EP", "4"}, {role + "_DP_ATTN", "true"}, {role + "_NUM_WORKERS", "1"}});
    }
    const auto gathered = must(
        bench::gather_for_inferencex("logs/sa-bench_isl_8_osl_1/results_concurrency_" + name + ".json", environment_));
    EXPECT_EQ(gathered.stem, "run_sa-bench_isl_8_osl_1_conc" + name);
    return must(bench::inferencex_aggregate(result_, gathered.environment));
  }
};

TEST_F(Aggregate, OfOneNode) {
  environment_.update({{"TP", "2"}, {"PP_SIZE", "2"}, {"EP_SIZE", "1"}, {"DP_ATTENTION", "false"}});
  EXPECT_EQ(must(bench::inferencex_aggregate(result_, environment_)),
            must(parse_json(R"({"hw": "gb200", "conc": 8, "image": "i",
      "model": "m", "infmax_model_prefix": "p", "framework": "f", "precision": "fp8", "spec_decoding": "none", "disagg": false,
      "recipe_fingerprint": "", "isl": 8, "osl": 1, "is_multinode": false, "tp": 2, "pp": 2, "dcp_size": 1, "pcp_size": 1, "ep": 1,
      "dp_attention": "false", "tput_per_gpu": 300.0, "output_tput_per_gpu": 100.0, "input_tput_per_gpu": 200.0,
      "median_ttft": 0.25, "p99.9_tpot": 0.02, "p99.9_intvty": 50.0, "std_tpot": 0.0, "std_intvty": null})")));
}

TEST_F(Aggregate, OfSeveralNodesDividesByTheGpusOfEachRole) {
  const Json disaggregated = of_file("8_gpus_12_ctx_4_gen_8");
  EXPECT_EQ(disaggregated["tput_per_gpu"], Json(100.0));
  EXPECT_EQ(disaggregated["output_tput_per_gpu"], Json(50.0));
  EXPECT_EQ(disaggregated["input_tput_per_gpu"], Json(200.0));
  const Json aggregated = of_file("8_gpus_16");
  EXPECT_EQ(aggregated["output_tput_per_gpu"], Json(25.0));
  EXPECT_EQ(aggregated["decode_tp"], Json(0));
}

TEST_F(Aggregate, NamesEveryMistakeAndRefusesAnInvalidResult) {
  environment_.update({{"TP", "four"}, {"ROUTER_METADATA", R"({"name": "r"})"}});
  EXPECT_THAT(bench::inferencex_aggregate(result_, environment_).error().message,
              AllOf(HasSubstr("TP must be"), HasSubstr("EP_SIZE is not set"), HasSubstr("ROUTER_METADATA")));
  result_.set("srtctl", Json::Object{{"reasons", Words{"stalled"}}});
  EXPECT_EQ(bench::inferencex_aggregate(result_, environment_).error().message, "the result is invalid: stalled");
}

}  // namespace srtctl::test
