// Tests sweeps on a cluster that has other users, stalls, forgets finished jobs, or is one of several.

#include <unistd.h>

#include "tests/sweep/sweep_in_lab.hpp"

namespace srtctl::test {

class MessyCluster : public Sweep {
 protected:
  void expect_success(const Words& arguments) const {
    const Outcome done = lab_->srtctl(arguments);
    EXPECT_EQ(done.status, 0) << done;
  }
  void shell(const std::string& commands) const {
    const Outcome done = lab_->login({"bash", "-ec", commands});
    ASSERT_EQ(done.status, 0) << done;
  }
  Words queued(const std::string& state) const {
    const std::string ids = lab_->login({"/usr/bin/squeue", "--noheader", "--states=" + state, "--format=%i"}).out;
    const auto words = split_blanks(ids);
    return {words.begin(), words.end()};
  }
  JobFiles job(int id) const { return {{lab_->path("outputs") / std::to_string(id)}}; }
  void kill_supervisor(int id) const {
    shell(fmt::format("kill -KILL $(pgrep -f '^[^ ]*srtctl supervise .*/{}$')", id));
  }
  void signal_controller(const std::string& name) const { shell("kill -" + name + " $(cat /run/slurmctld.pid)"); }
};

TEST_F(MessyCluster, JobsThatArePackedOnOneNodeAllCompleteAtTheFirstTry) {
  up(2, 12);
  std::filesystem::remove(lab_->path("srtslurm.yaml"));
  expect_success(apply({"--wait"}));
  EXPECT_EQ(jobs_ever_queued(), 12U);
}

TEST_F(MessyCluster, TheOnlyNodeIsNotExcludedAndServesOnceItIsMended) {
  up(1, 3);
  {
    const auto squatter = lab_->start_on_node("node01", {"python3", "-um", "http.server", "8000"});
    ASSERT_TRUE(eventually([&] { return contains(squatter->out(), "8000"); }));
    const Outcome stopped = lab_->srtctl(apply({"--wait"}));
    EXPECT_THAT(stopped.out, AllOf(HasSubstr("stopped: 3 jobs in a row"), Not(HasSubstr("excluded")))) << stopped;
  }
  expect_success({"apply", "--resume", "--wait"});
}

TEST_F(MessyCluster, AResumeGivesAnExcludedNodeAnotherChance) {
  up(2, 2);
  {
    const auto squatter = lab_->start_on_node("node01", {"python3", "-um", "http.server", "8000"});
    ASSERT_TRUE(eventually([&] { return contains(squatter->out(), "8000"); }));
    EXPECT_THAT(lab_->srtctl(apply({"--wait", "--retries", "0"})).out, HasSubstr("excluded nodes: node01"));
  }
  shell("scontrol update NodeName=node02 State=drain Reason=repair");
  expect_success({"apply", "--resume", "--wait"});
}

TEST_F(MessyCluster, AfterTheIdsRestartAnotherSweepsJobsAreNotTakenForItsOwn) {
  up(2, 2, {{0, "agg-0:exit=2"}, {1, "agg-0:exit=2"}});
  EXPECT_EQ(lab_->srtctl(apply({"--wait"})).status, 1);
  const std::string first = lab_->srtctl({"status", "--json"}).json()["sweep"].text();
  lab_->run({lab_script(), "down", "lab"});
  lab_->run({"sh", "-c", "mkdir old && mv outputs/1 outputs/2 old"});
  ASSERT_EQ(lab_->run({lab_script(), "up", "lab", "2"}).status, 0);
  write_recipe(2, {});
  expect_success(apply({"--wait"}));
  EXPECT_THAT(lab_->srtctl({"status", first}).out, Not(HasSubstr("completed")));
  EXPECT_THAT(lab_->srtctl({"report", "outputs/.sweeps/" + first, "--csv"}).err, HasSubstr("holds no job"));
  EXPECT_EQ(lab_->srtctl({"wait", first}).status, 1);
}

TEST_F(MessyCluster, ASecondClusterThatSharesTheFolderSubmitsNothing) {
  up(1, 2, {{0, "agg-0:hang"}});
  shell("scontrol update PartitionName=batch State=DOWN");
  expect_success(apply());
  const Lab other_name(1, "ClusterName=second");
  const auto expect_refusal = [&](const Lab& other, const Words& command) {
    Words words = command;
    append(words, {"-o", lab_->path("outputs")});
    const Outcome done = other.srtctl(words);
    EXPECT_EQ(done.status, 1) << done;
    EXPECT_THAT(done.err, HasSubstr("cluster"));
    EXPECT_EQ(other.login({"squeue", "--noheader", "--states=all"}).out, "");
    EXPECT_THAT(verdicts(), IsEmpty());
  };
  for (const Words& command : std::vector<Words>{{"wait"}, {"wait", "1"}, {"apply", "--resume"}})
    expect_refusal(other_name, command);
  shell("scontrol update PartitionName=batch State=UP");
  ASSERT_TRUE(job(1).eventually_has_event("step_started"));
  expect_refusal(Lab(1), {"wait"});
}

TEST_F(MessyCluster, AResumeThroughALinkOrAfterAMoveRunsOnlyWhatIsMissing) {
  up(2, 2, {{1, "agg-0:exit=1@7"}});
  shell("mkdir project; mv recipe.yaml srtslurm.yaml project; ln -s project link");
  const auto in = [](const std::string& folder, const Words& more) {
    Words words{"apply", "-f", folder + "/recipe.yaml", "--cluster", folder + "/srtslurm.yaml", "--simulate"};
    append(words, more);
    return words;
  };
  EXPECT_EQ(lab_->srtctl(in("project", {"--wait", "--retries", "0"})).status, 1);
  shell("mv project/outputs project/moved");
  expect_success({"apply", "--resume", "--wait", "-o", "project/moved"});
  EXPECT_EQ(jobs_ever_queued(), 3U);
  expect_success(in("link", {"--resume", "--wait", "-o", "link/moved"}));
  shell("mv project renamed");
  expect_success(in("renamed", {"--resume", "--wait", "-o", "renamed/moved"}));
  EXPECT_EQ(jobs_ever_queued(), 3U);
  EXPECT_FALSE(path_exists(lab_->path("project")) || path_exists(lab_->path("renamed/outputs")));
}

TEST_F(MessyCluster, CancellingWaitingJobsKeepsTheCap) {
  up(3, 5, {{0, "agg-0:hang"}});
  expect_success(apply({"--max-in-flight", "1"}));
  ASSERT_TRUE(job(1).eventually_has_event("step_started"));
  // Once a job that was submitted later has run, the scheduler must have looked at the waiting jobs too.
  shell("scancel 2 4; sbatch --wait --output=/dev/null --wrap=true");
  EXPECT_THAT(queued("PENDING"), UnorderedElementsAre("3", "5"));
}

TEST_F(MessyCluster, CancellingAPendingCanaryCancelsTheRest) {
  up(1, 3);
  shell("scontrol update PartitionName=batch State=DOWN");
  expect_success(apply({"--canary"}));
  expect_success({"cancel", "1"});
  EXPECT_THAT(queued("PENDING"), IsEmpty());

  expect_success(apply({"--canary"}));
  shell("scancel 4; scontrol update PartitionName=batch State=UP");
  EXPECT_TRUE(lab_->eventually_idle());
  EXPECT_THAT(lab_->srtctl({"wait"}).out, HasSubstr("stopped: the canary"));
  EXPECT_EQ(jobs_that_started(), 0);
}

TEST_F(MessyCluster, TheRestOutliveACanaryThatIsTriedAgain) {
  up(2, 3, {{0, "agg-0:load=2"}});
  expect_success(apply({"--canary"}));
  ASSERT_TRUE(job(1).eventually_has_event("step_started"));
  kill_supervisor(1);
  expect_success({"wait"});
}

TEST_F(MessyCluster, AStallOfTheControllerCostsNoJob) {
  up(2, 2, {}, "MessageTimeout=2");
  // The first job's benchmark is held back until the controller has stalled, so that the stall hits exactly that srun.
  lab_->shadow_program("srun", fmt::format(R"(#!/bin/bash
if [[ $SLURM_JOB_ID == 1 && " $* " == *" --job-name=benchmark "* ]]; then
  touch {}
  until [[ -e {} ]]; do sleep 0.05; done
fi
exec /usr/bin/srun "$@"
)",
                                           lab_->path("reached"), lab_->path("stalled")));
  expect_success(apply());
  ASSERT_TRUE(eventually([&] { return path_exists(lab_->path("reached")); })) << job(1).own_log();
  signal_controller("STOP");
  lab_->write("stalled", "");
  const bool has_tried_again =
      eventually([&] { return contains(read_file(job(1).logs() / "benchmark.out").value_or(""), "trying again"); });
  signal_controller("CONT");
  EXPECT_TRUE(has_tried_again) << job(1).own_log();
  expect_success({"wait"});
  EXPECT_EQ(jobs_ever_queued(), 2U);
}

TEST_F(MessyCluster, AWaitOutlastsAStallThatHitsTheRelease) {
  up(1, 1, {}, "MessageTimeout=1");
  lab_->shadow_program(
      "scontrol",
      fmt::format("#!/bin/bash\n[[ $1 == release && ! -e {0} ]] && touch {0} && kill -STOP $(cat /run/slurmctld.pid)\n"
                  "exec /usr/bin/scontrol \"$@\"\n",
                  lab_->path("stalled")));
  const auto waiting = lab_->start_srtctl(apply({"--wait"}));
  EXPECT_TRUE(eventually([&] { return contains(waiting->err(), "still waiting"); })) << waiting->err();
  signal_controller("CONT");
  const Outcome done = waiting->wait();
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_EQ(jobs_ever_queued(), 1U);
}

TEST_F(MessyCluster, AFullDiskHoldsTheSweepUntilItIsResumed) {
  up(1, 4);
  shell("mkdir outputs; mount -t tmpfs -o size=600m disk outputs; scontrol update PartitionName=batch State=DOWN");
  // A node copies the mounts of the login node when it starts. Restart it, so that it sees the small disk too.
  lab_->run({lab_script(), "crash", "lab", "node01"});
  ASSERT_EQ(lab_->run({lab_script(), "up", "lab"}).status, 0);
  expect_success(apply());
  shell("cat /dev/zero >outputs/.ballast 2>/dev/null || :; scontrol update PartitionName=batch State=UP");
  ASSERT_TRUE(eventually([&] { return queued("FAILED").size() == 1; }));
  const Outcome held = lab_->srtctl({"wait"});
  EXPECT_EQ(held.status, 1);
  EXPECT_THAT(held.out,
              AllOf(HasSubstr("held: the disk"), HasSubstr("was full [disk-full]"), Not(HasSubstr("supervisor-lost"))))
      << held;
  EXPECT_THAT(queued("PENDING"), SizeIs(3));

  shell("rm outputs/.ballast");
  expect_success({"apply", "--resume", "--wait"});
  EXPECT_EQ(jobs_ever_queued(), 5U);
}

TEST_F(MessyCluster, AnotherUserMayWatchAndWaitAndChangesNothing) {
  if (::geteuid() != 0) GTEST_SKIP() << "skipped: only root can be a second user";
  up(2, 2, {{1, "agg-0:hang"}});
  expect_success(apply());
  ASSERT_TRUE(job(2).eventually_has_event("step_started"));
  EXPECT_THAT(lab_->srtctl_as_colleague({"status"}).out, HasSubstr("running"));
  EXPECT_THAT(lab_->srtctl_as_colleague({"apply", "--resume"}).err, HasSubstr("another user's"));
  EXPECT_EQ(lab_->srtctl_as_colleague({"wait", "1"}).status, 0);
  kill_supervisor(2);
  const Outcome done = lab_->srtctl_as_colleague({"wait"});
  EXPECT_THAT(done.out, AllOf(HasSubstr("2 of 4 points delivered"), HasSubstr("[supervisor-lost]"))) << done;
  EXPECT_EQ(jobs_ever_queued(), 2U);
}

TEST_F(MessyCluster, ALineBreakInTheOutputFolderIsRefused) {
  up(1, 1);
  EXPECT_THAT(lab_->srtctl(apply({"-o", "two\nlines"})).err, HasSubstr("line break"));
  EXPECT_EQ(jobs_ever_queued(), 0U);
}

TEST_F(MessyCluster, AJobThatIsSentToAnotherClusterIsFollowedThere) {
  up(1, 2);
  const Lab east(1, "ClusterName=east");
  // Slurm routes commands between clusters only with an accounting database. These scripts do that routing instead.
  for (const std::string name : {"sacct", "sbatch", "scancel", "scontrol", "sinfo", "squeue", "srun"}) {
    lab_->write("routed/" + name,
                fmt::format(R"(#!/bin/bash
lab={0} suffix= words=()
[[ -z $SLURMD_NODENAME ]] || exec /usr/bin/{3} "$@"
for word; do [[ $word == --clusters=east ]] && lab={1} || words+=("$word"); done
[[ {3} == sbatch && $SBATCH_CLUSTERS == east ]] && lab={1}
[[ {3} == sbatch && $lab == {1} ]] && suffix=';east'
unset SBATCH_CLUSTERS
out=$({2} run $lab -- /usr/bin/{3} "${{words[@]}}") && echo "$out$suffix"
)",
                            lab_->path("lab"), east.path("lab"), lab_script(), name),
                0777);
  }
  shell("sbatch --hold --wrap=true");
  lab_->environment.update(
      {{"PATH", lab_->path("routed").native() + ":" + lab_->environment["PATH"]}, {"SBATCH_CLUSTERS", "east"}});
  EXPECT_EQ(lab_->Workspace::srtctl(apply({"--no-preflight"})).status, 0);
  lab_->environment.erase("SBATCH_CLUSTERS");
  const Outcome done = lab_->Workspace::srtctl({"wait"});
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(queued("PENDING"), ElementsAre("1"));
}

TEST_F(MessyCluster, ATimeLimitAboveThePartitionsEndsTheWaitUnlessAnotherPartitionAllowsIt) {
  up(2, 1, {}, "PartitionName=short Nodes=node01 MaxTime=10");
  const Outcome refused = lab_->srtctl(apply({"--wait", "--set", "slurm.partition=short"}));
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.out, AllOf(HasSubstr("[never-starts]"), HasSubstr("slurm.time_limit"))) << refused;

  shell("sbatch --exclusive --nodes=2 --output=/dev/null --wrap='sleep 3'");
  expect_success(apply({"--wait", "--set", "slurm.partition=batch,short", "--set", "roles.agg.nodes=2", "--set",
                        "roles.agg.args.tp-size=8"}));
}

TEST_F(MessyCluster, AStaleNodeNameIsToldOnceWithItsSetting) {
  up(1, 3);
  const Outcome done = lab_->srtctl(apply({"--wait", "--set", "sbatch_directives.exclude=retired7"}));
  EXPECT_EQ(done.status, 1);
  EXPECT_EQ(split(replace_all(done.err, "sbatch refused", "\1"), '\1').size(), 2U) << done;
  EXPECT_THAT(done.err,
              AllOf(HasSubstr("Invalid node name"), HasSubstr("--exclude=retired7"), HasSubstr("`sbatch_directives`")));
}

TEST_F(MessyCluster, NoSbatchVariableBeatsTheRecipe) {
  up(2, 1, {}, "PartitionName=mine Nodes=node02");
  lab_->environment.update({{"SBATCH_PARTITION", "batch"}, {"SBATCH_ACCOUNT", "other"}});
  expect_success(apply({"--set", "slurm.partition=mine"}));
  EXPECT_EQ(lab_->login({"squeue", "--noheader", "--states=all", "--format=%P %a"}).out, "mine bench\n");
}

}  // namespace srtctl::test
