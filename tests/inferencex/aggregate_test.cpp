#include "srtctl/inferencex/aggregate.hpp"

#include "srtctl/inferencex/workflow.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

class Aggregate : public Test {
 protected:
  void add_worker(const std::string& role, int nodes) {
    Words names;
    for (int node = 0; node < nodes; ++node) names.push_back(fmt::format("{}{}", role, node));
    plan_.steps.push_back({.kind = plan::StepKind::worker, .role = role, .nodes = names, .gpus = {0, 1, 2, 3}});
  }
  void label_roles() {
    for (const std::string role : {"PREFILL", "DECODE"}) {
      variables_.update(
          {{role + "_TP", "4"}, {role + "_EP", "4"}, {role + "_DP_ATTN", "true"}, {role + "_NUM_WORKERS", "1"}});
    }
  }
  inferencex::Listing listing() const {
    return must(
        inferencex::listing_of(plan_, plan_.benchmarks[0], inferencex::read_workflow(variables_).labels.value()));
  }
  Result<Json> aggregate() const {
    return inferencex::aggregate_of(results::point_of({.concurrency = 8}, "result.json", result_), listing());
  }

  plan::Plan plan_{.benchmarks = {{.load = {.isl = 8, .osl = 1}}}};
  Json result_ = must(parse_json(R"({"max_concurrency": 8, "model_id": "m", "num_prompts": 80, "completed": 80,
      "total_token_throughput": 1200.0, "output_throughput": 400.0, "median_ttft_ms": 250.0, "p99.9_tpot_ms": 20.0, "std_tpot_ms": 0.0})"));
  TextMap variables_ = {{"RUNNER_TYPE", "gb200"},  {"IMAGE", "i"},       {"MODEL_PREFIX", "p"},
                        {"FRAMEWORK", "f"},        {"PRECISION", "fp8"}, {"SPEC_DECODING", "none"},
                        {"DISAGG", "false"},       {"ISL", "8"},         {"OSL", "1"},
                        {"RESULT_FILENAME", "run"}};
};

TEST_F(Aggregate, OfOneNode) {
  add_worker("agg", 1);
  variables_.update({{"TP", "2"}, {"PP_SIZE", "2"}, {"EP_SIZE", "1"}, {"DP_ATTENTION", "false"}});
  EXPECT_THAT(listing().disagreements, IsEmpty());
  EXPECT_EQ(must(aggregate()), must(parse_json(R"({"hw": "gb200", "conc": 8, "image": "i",
      "model": "m", "infmax_model_prefix": "p", "framework": "f", "precision": "fp8", "spec_decoding": "none", "disagg": false,
      "recipe_fingerprint": "", "isl": 8, "osl": 1, "is_multinode": false, "tp": 2, "pp": 2, "dcp_size": 1, "pcp_size": 1, "ep": 1,
      "dp_attention": "false", "tput_per_gpu": 300.0, "output_tput_per_gpu": 100.0, "input_tput_per_gpu": 200.0,
      "median_ttft": 0.25, "p99.9_tpot": 0.02, "p99.9_intvty": 50.0, "std_tpot": 0.0, "std_intvty": null, "failed_requests": 0})")));
}

TEST_F(Aggregate, DividesByTheGpusThatRanAndNamesWhereTheLabelsDiffer) {
  add_worker("prefill", 1);
  add_worker("decode", 2);
  label_roles();
  plan_.benchmarks[0].load.isl = 256;
  const Json figures = must(aggregate());
  EXPECT_EQ(figures["tput_per_gpu"], Json(100.0));
  EXPECT_EQ(figures["output_tput_per_gpu"], Json(50.0));
  EXPECT_EQ(figures["input_tput_per_gpu"], Json(200.0));
  EXPECT_EQ(figures["isl"], Json(256));
  EXPECT_THAT(listing().disagreements,
              ElementsAre(ContainsRegex("input length is 8 .* 256 ran"), ContainsRegex("decode GPUs is 4 .* 8 ran")));
}

TEST_F(Aggregate, OfAggregatedWorkersHasNoDecodeSizes) {
  add_worker("agg", 4);
  label_roles();
  EXPECT_EQ(must(aggregate())["output_tput_per_gpu"], Json(25.0));
  EXPECT_EQ(must(aggregate())["decode_tp"], Json(0));
}

TEST_F(Aggregate, CarriesTheCountOfFailedRequests) {
  add_worker("agg", 1);
  label_roles();
  result_.set("completed", 78);
  EXPECT_EQ(must(aggregate())["failed_requests"], Json(2));
}

TEST_F(Aggregate, NamesEveryMistakeAndRefusesAnInvalidResult) {
  add_worker("agg", 1);
  variables_.update({{"TP", "four"}, {"ROUTER_METADATA", R"({"name": "r"})"}});
  EXPECT_THAT(aggregate().error().message,
              AllOf(HasSubstr("TP must be"), HasSubstr("EP_SIZE is not set"), HasSubstr("ROUTER_METADATA")));
  result_.set("srtctl", Json::Object{{"reasons", Words{"stalled"}}});
  EXPECT_THAT(aggregate().error().message, HasSubstr("invalid: stalled"));
}

}  // namespace srtctl::test
