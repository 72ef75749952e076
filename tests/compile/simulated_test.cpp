#include "tests/compile/compiling.hpp"
#include "tests/support/jobs.hpp"

namespace srtctl::test {

class SimulatedExample : public TestWithParam<const char*> {};

TEST_P(SimulatedExample, RunsToAValidPoint) {
  const Workspace here;
  here.write("r.yaml", "# srtctl: allow tilert-router\n" + example(GetParam()));
  const Outcome outcome = here.srtctl(with_edits(
      {"run", "-f", "r.yaml", "--simulate", "-o", "out", "--unset", "benchmark.command", "--unset", "telemetry"},
      {"benchmark.type=sa-bench", "benchmark.isl=16", "benchmark.osl=4", "benchmark.concurrencies=[2]",
       "benchmark.num_prompts_mult=1"}));
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(only_job(here.path("out")).read_verdict().points, ElementsAre(Field(&record::Point::valid, true)));
}

TEST(SimulatedJob, RunsFromAFolderThatContainersKnowAsAMount) {
  const Workspace here;
  const Outcome outcome = here.srtctl(with_edits(
      {"run", "-f", source_root() / "recipes/quickstart.yaml", "--simulate", "-o", "out"},
      {"benchmark.concurrencies=[2]", "benchmark.osl=4", fmt::format("extra_mount=['/usr:{}']", here.root())}));
  EXPECT_EQ(outcome.status, 0) << outcome;
}

INSTANTIATE_TEST_SUITE_P(EachEngineAndFrontend, SimulatedExample,
                         Values("sglang-dynamo-disagg", "sglang-single", "sglang-router-disagg", "sglang-smg",
                                "sglang-heterogeneous", "sglang-sidecar", "vllm-multinode", "vllm-dynamo-disagg",
                                "vllm-router-disagg", "vllm-llm-d", "trtllm-dynamo-disagg", "trtllm-serve-disagg",
                                "trtllm-serve-single", "atom-atomesh-disagg", "tilert-disagg", "tokenspeed-dynamo",
                                "mocker-dynamo", "llamacpp-cpu", "services", "schema-1"),
                         [](const auto& test) { return replace_all(test.param, "-", "_"); });

}  // namespace srtctl::test
