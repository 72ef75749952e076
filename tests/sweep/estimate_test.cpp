#include "srtctl/base/json_record.hpp"
#include "tests/sweep/sweep_in_lab.hpp"

namespace srtctl::test {

TEST_F(Sweep, TheCostIsEstimatedFromEarlierJobsOfTheSameServer) {
  Lab& lab = up(1, 1);
  const Outcome first = lab.srtctl(apply({"--wait"}));
  EXPECT_THAT(first.err, Not(HasSubstr("Going by")));
  EXPECT_THAT(first.out, HasSubstr("GPU-hours, had they been real: "));
  EXPECT_THAT(lab.srtctl({"report", "1"}).out, ContainsRegex("GPU-hours.*model load.*measurement"));
  // A simulated job's GPU-hours all round to 0, so give the job the figures of a real one.
  Json verdict = lab.read_json("outputs/1/verdict.json");
  verdict.set("gpu_hours",
              record_to_json(record::GpuHours{.container_start = 1, .model_load = 9, .warm_up = 1, .measurement = 3}));
  lab.write("outputs/1/verdict.json", dump_json(verdict));

  write_recipe(2, {});
  EXPECT_THAT(lab.srtctl(apply({"--set", "benchmark.concurrencies=[1,2,4]", "--hold-on-failure=1m"})).err,
              HasSubstr("Going by 1 earlier job of the same server: about 16.00 GPU-hours, of which 10.00 to start and "
                        "stop. That leaves out 1 recipe with a new server\n"));
}

TEST_F(Sweep, AskingForAHoldOnResumeMeasuresNothingAgain) {
  Lab& lab = up(1, 1);
  ASSERT_EQ(lab.srtctl(apply({"--wait"})).status, 0);
  EXPECT_EQ(lab.srtctl(apply({"--wait", "--resume", "--hold-on-failure=1m"})).status, 0);
  EXPECT_EQ(jobs_ever_queued(), 1);
}

}  // namespace srtctl::test
