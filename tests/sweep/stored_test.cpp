// A sweep that an earlier release has finished is not run again, although its recipe now compiles to another plan.

#include "tests/sweep/sweep_in_lab.hpp"

namespace srtctl::test {

class StoredSweep : public Sweep {
 protected:
  Lab& unpack() {
    Lab& lab = lab_.emplace(2);
    EXPECT_EQ(lab.run({"tar", "-xf", source_root() / "tests/formats/stored-by-0.1.0.tar.zst"}).status, 0);
    const Path recipe = lab.write("recipe.yaml", lab.read("outputs/1/config.yaml"));
    // The sweep knows its recipe by the path that it had when the archive was made.
    const Path state = list_folder(lab.path("outputs/.sweeps")).at(0) / "sweep.json";
    must(write_file(state, replace_all(must(read_file(state)), "/tmp/stored/recipe.yaml", recipe.native())));
    return lab;
  }
};

TEST_F(StoredSweep, WhatAnEarlierReleaseHasMeasuredIsNotMeasuredAgain) {
  const Lab& lab = unpack();
  for (const Words& command : {Words{"apply", "--resume", "--wait"}, apply({"--resume", "--wait"})}) {
    const Outcome resumed = lab.srtctl(command);
    EXPECT_EQ(resumed.status, 0) << resumed;
    EXPECT_THAT(resumed.out, HasSubstr("2 of 2 points delivered")) << resumed;
    EXPECT_EQ(jobs_ever_queued(), 0);
  }
}

TEST_F(StoredSweep, OnlyThePointThatItLacksIsMeasured) {
  Lab& lab = unpack();
  record::Verdict old = must(record::read_verdict(lab.path("outputs/1/verdict.json")));
  old.points.pop_back();
  old.status = record::Status::timeout;
  old.cause = record::Cause{.retry = record::Retry::as_is};
  must(write_json_file(lab.path("outputs/1/verdict.json"), to_json(old)));
  ASSERT_EQ(lab.login({"sbatch", "--wait", "--output=/dev/null", "--wrap=true"}).status, 0) << "it takes the id 1";

  const Outcome resumed = lab.srtctl({"apply", "--resume", "--wait"});
  EXPECT_THAT(resumed.out, HasSubstr("2 of 2 points delivered")) << resumed;
  EXPECT_THAT(measured(), ElementsAre(Pair("quickstart@2", 1), Pair("quickstart@4", 1)));
}

}  // namespace srtctl::test
