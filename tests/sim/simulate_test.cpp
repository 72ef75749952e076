#include "srtctl/sim/simulate.hpp"

#include "srtctl/sim/example.hpp"
#include "srtctl/sim/faults.hpp"
#include "tests/sim/played_job.hpp"

namespace srtctl::test {

TEST(Simulate, KeepsTheShapeOfTheJobAndNeedsNoGpuImageOrWeights) {
  const plan::Plan real = disaggregated_plan("/jobs/1");
  const plan::Plan simulated = sim::simulate(real);
  EXPECT_TRUE(simulated.simulated);
  EXPECT_THAT(simulated.required_paths, IsEmpty());
  EXPECT_EQ(simulated.sbatch[0], (TextMap{{"nodes", "3"}}));
  ASSERT_EQ(simulated.steps.size(), real.steps.size());
  for (const plan::Step& step : simulated.steps) {
    EXPECT_EQ(step.nodes, real.find_step(step.name)->nodes);
    EXPECT_EQ(step.ports, real.find_step(step.name)->ports);
    EXPECT_EQ(step.image + step.mpi + step.preamble, "") << step.name;
    EXPECT_THAT(step.before, IsEmpty());
    EXPECT_EQ(step.argv[1], step.name == "benchmark" ? "bench" : "sim");
  }
  EXPECT_EQ(simulated.find_step("decode-0")->ntasks, 2);
}

TEST(Simulate, RunsACustomCommandOnTheHostsPaths) {
  plan::Plan real;
  real.benchmarks = {{.type = "custom", .step = "benchmark"}};
  real.steps = {{.name = "benchmark",
                 .kind = plan::StepKind::benchmark,
                 .role = "custom",
                 .image = "client.sqsh",
                 .mounts = {{"/jobs/1/logs", "/logs"}},
                 .argv = {"bash", "-lc", "date > /logs/when"}}};
  EXPECT_THAT(sim::simulate(real).steps[0].argv, ElementsAre("bash", "-lc", "date > /jobs/1/logs/when"));
}

TEST(Simulate, FindsALineForAPatternOrReplacesThePattern) {
  EXPECT_EQ(sim::example_of(R"(^(Ready|Up) on \d{2,}\.[a-f]+(:\d+)?$)"), "Ready on 11.a");
  EXPECT_EQ(sim::example_of(R"("status"\s*:\s*"ok")"), R"("status":"ok")");
  plan::Plan real;
  real.steps = {{.ready = {{.kind = plan::ProbeKind::log, .pattern = R"((a)b\1)"}}}};
  ASSERT_EQ(sim::example_of(real.steps[0].ready[0].pattern), std::nullopt);
  EXPECT_NE(sim::example_of(sim::simulate(real).steps[0].ready[0].pattern), std::nullopt);
}

TEST(Faults, MistakesAreNamed) {
  const plan::Plan plan = disaggregated_plan("/jobs/1");
  EXPECT_EQ(must(sim::parse_faults("decode:exit=3@load, dcgm@n2:exit-once@serving,*:say=a: b@c", plan)).size(), 3);
  for (const auto& [text, message] : TextMap{{"decode:melt", "no fault `melt`"},
                                             {"decode-7:exit", "`decode-7`"},
                                             {"decode:exit@soon", "`soon`"},
                                             {"decode:load=x", "`x`"}}) {
    EXPECT_THAT(sim::parse_faults(text, plan).error().message, HasSubstr(message));
  }
}

}  // namespace srtctl::test
