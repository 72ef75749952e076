#include "srtctl/base/shell.hpp"
#include "tests/compile/compiling.hpp"

namespace srtctl::test {
namespace {

compile::Compilation behind_sglangs_router(const Words& edits) {
  return compiled(example("sglang-router-disagg"), edits);
}

}  // namespace

TEST(SglangRouter, IsGivenTheStartUpBudget) {
  const auto command = [](const Words& edits) {
    return shell_join(step_of(planned(behind_sglangs_router(edits)), "frontend-0").argv);
  };
  EXPECT_THAT(command({"health_check.max_attempts=720"}), HasSubstr("--worker-startup-timeout-secs 7200"));
  EXPECT_THAT(command({"frontend.args.worker_startup_timeout_secs=5"}),
              AllOf(HasSubstr("-secs 5"), Not(HasSubstr("1800"))));
}

TEST(Routers, AiperfReadsMetricsFromPortsThatTheWorkersOpen) {
  for (const std::string name : {"sglang-single", "sglang-router-disagg"}) {
    const plan::Plan plan =
        planned(compiled(example(name), {"benchmark.type=mooncake-router", "benchmark.isl", "benchmark.osl"}));
    Words opened;
    for (const plan::Step& step : plan.steps) {
      if (step.kind != plan::StepKind::worker) continue;
      opened.push_back(
          fmt::format("http://{}:{}/metrics", plan.find_host(step.nodes.front())->address, step.ports.get("http")));
    }
    EXPECT_THAT(step_of(plan, "benchmark").argv, testing::IsSupersetOf(opened)) << name;
  }
}

TEST(SglangRouter, StartsAfterItsWorkersInSchema1) {
  const plan::Plan plan = planned(behind_sglangs_router({"schema=1"}));
  EXPECT_THAT(step_of(plan, "frontend-0").after, UnorderedElementsAre("prefill-0", "prefill-1", "decode-0"));
}

TEST(SglangRouter, EveryRankIsAwaitedUnderDpAware) {
  const auto awaited = [](const std::string& dp_aware) {
    const plan::Plan plan = planned(behind_sglangs_router(
        {dp_aware, "roles.prefill.args.dp-size=4", "roles.prefill.args.enable-dp-attention=true"}));
    const std::vector<plan::Count>& counts = plan.health.probes.at(0).counts;
    return std::pair(counts.at(0).at_least, counts.at(1).at_least);
  };
  EXPECT_EQ(awaited("frontend.args.dp_aware=true"), std::pair(8, 1));
  EXPECT_EQ(awaited("frontend.args.dp-aware=false"), std::pair(2, 1));
}

TEST(SglangRouter, RequestsThatItRefusesAreFoundBeforehand) {
  EXPECT_THAT(findings_of(behind_sglangs_router({"benchmark.prompt_mode=ids", "benchmark.vocab_size=1000"})),
              ElementsAre(StartsWith("error[sglang-router] SGLang's router refuses token ids")));
  EXPECT_THAT(findings_of(behind_sglangs_router({"roles.decode.args.grpc-mode=true"})),
              ElementsAre(StartsWith("error[sglang-router] `sa-bench` calls /v1/completions")));
}

TEST(SeveralFrontends, EachMustListTheWorkersAndCompleteARequest) {
  const plan::Plan plan =
      planned(compiled(example("sglang-dynamo-disagg"), {"frontend.enable_multiple_frontends=true",
                                                         "roles.prefill.nodes=4", "roles.prefill.workers=4"}));
  int frontends = 0;
  for (const plan::Step& step : plan.steps) {
    if (step.kind != plan::StepKind::frontend) continue;
    ++frontends;
    Words paths;
    for (const plan::Probe& probe : plan.health.probes) {
      if (probe.address == plan.find_host(step.nodes[0])->address && probe.port == step.ports.get("http"))
        paths.push_back(probe.path);
    }
    EXPECT_THAT(paths, ElementsAre("/health", "/v1/completions")) << step.name;
  }
  EXPECT_GT(frontends, 1);
  EXPECT_EQ(plan.health.probes.back().port, plan.health.port);
}

}  // namespace srtctl::test
