#include "tests/stand_ins/stand_ins.hpp"

namespace srtctl::test {

class Probe : public Test {
 protected:
  Probe() {
    install_stand_in_drivers(space);
    space.environment["SRTCTL_NODE"] = "n1";
  }

  Workspace space;
};

TEST_F(Probe, TimesEachGpuAfterAWarmUpAndNamesTheStraggler) {
  space.environment["STAND_IN_SLOW_GPU"] = "2";

  const Json result = space.srtctl({"probe", "--json", "--output-dir", "probe"}).json();

  std::vector<double> times;
  for (const Json& gpu : result["gpus"].items()) times.push_back(*gpu["compute_ms"].number());
  EXPECT_THAT(times, ElementsAre(32, 32, 40, 32));
  EXPECT_THAT(result["stragglers"].items(),
              Contains(Json("n1 GPU 2 took 40.00 ms for the compute-bound kernel, its peers 32.00 ms")));
  EXPECT_GT(result["gpus"].items()[0]["launch_us"].number(), 0);
  EXPECT_EQ(space.read_json("probe/n1.json"), result);
}

TEST_F(Probe, NamesAGpuThatCannotLaunch) {
  space.environment["STAND_IN_BROKEN_GPU"] = "3";

  EXPECT_THAT(space.srtctl({"probe"}),
              FieldsAre(1, "", HasSubstr("n1 GPU 3 failed the probe: cuLaunchKernel failed with status 719")));
}

}  // namespace srtctl::test
