// Simulated jobs on real Slurm, with the faults that real ones meet.

#include "tests/support/jobs.hpp"
#include "tests/support/lab.hpp"

namespace srtctl::test {

class SlurmJob : public LabTest {
 protected:
  Lab& up(int nodes = 2, const std::string& conf = "") {
    lab_.emplace(nodes, conf);
    lab_->write("recipe.yaml", short_recipe());
    job_ = {{lab_->path("outputs/1")}};
    return *lab_;
  }
  Outcome run(const std::string& faults = "", const Words& edits = {}) {
    lab_->environment["SRTCTL_SIM"] = faults;
    return lab_->srtctl(with_edits({"apply", "-f", "recipe.yaml", "--simulate", "--wait"}, edits));
  }
  /// Leaves job 1 with one point measured and the next stalled.
  void submit_and_await_a_point(Words edits = {}) {
    lab_->environment["SRTCTL_SIM"] = "decode-0:stall@18";
    append(edits, {"benchmark.concurrencies=[2, 8]"});
    const Outcome submitted = lab_->srtctl(with_edits({"apply", "-f", "recipe.yaml", "--simulate"}, edits));
    ASSERT_EQ(submitted.status, 0) << submitted;
    ASSERT_TRUE(job_.eventually_has_a_point()) << job_.own_log();
  }
  void expect_first_point_kept(record::Status status, const std::string& kind) {
    const record::Verdict verdict = job_.read_verdict();
    EXPECT_EQ(verdict.status, status);
    EXPECT_EQ(job_.cause().kind.to_text(), kind) << job_.own_log();
    EXPECT_THAT(verdict.points, ElementsAre(Field(&record::Point::valid, true), Field(&record::Point::valid, false)))
        << job_.own_log();
    EXPECT_THAT(job_.power_manifest()["status"].text(), Not(AnyOf("starting", "running")));
    EXPECT_THAT(job_.bundled(), Contains("verdict.json"));
  }
  void expect_refusal(const std::string& kind, const std::string& summary) {
    const record::Cause cause = job_.cause();
    EXPECT_EQ(std::tuple(cause.kind.to_text(), cause.node), std::tuple(kind, "node02"));
    EXPECT_THAT(cause.summary, HasSubstr(summary));
    EXPECT_EQ(cause.retry, record::Retry::elsewhere);
    EXPECT_THAT(job_.events_of_type("step_started"), IsEmpty());
  }

  std::optional<Lab> lab_;
  JobFiles job_;
};

TEST_F(SlurmJob, ANormalEndHasNoErrorLineAndNoStrayProcess) {
  up();
  const Outcome done = run();
  ASSERT_EQ(done.status, 0) << done;
  EXPECT_EQ(lab_->state_of("1"), "COMPLETED");
  EXPECT_THAT(lab_->leftover_processes(), IsEmpty());
  for (const Path& file : list_folder(job_.logs())) {
    if (!is_one_of(file.extension().native(), {".out", ".log"})) continue;
    EXPECT_THAT(to_lower(must(read_file(file))),
                Not(AnyOf(HasSubstr("error"), HasSubstr("warning"), HasSubstr("kill"))))
        << file;
  }
  EXPECT_EQ(lab_->srtctl({"bundle", "verify", job_.bundle()}).status, 0);
}

TEST_F(SlurmJob, SiteDefaultsAndInheritedVariablesChangeNothing) {
  up(2, "WaitTime=1\nKillOnBadExit=1\nMpiDefault=pmi2");
  lab_->environment.update({{"SLURM_NTASKS", "7"},
                            {"SLURM_CPUS_PER_TASK", "999"},
                            {"SRUN_CPUS_PER_TASK", "999"},
                            {"SLURM_LABELIO", "1"},
                            {"SBATCH_EXPORT", "NONE"},
                            {"SBATCH_OUTPUT", "/nowhere/x"},
                            {"SQUEUE_PARTITION", "other"}});
  const Outcome done = run("dcgm@node02:exit-once=1@2,worker:load=2");
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(job_.events_of_type("step_restarted"), ElementsAre(Field(&record::Event::node, "node02")));
}

TEST_F(SlurmJob, AServiceThatEndsIsNamedAtOnce) {
  up();
  EXPECT_EQ(run("etcd:say=panic: mmap failed,etcd:exit=0@serving,decode:stall@2").status, 1);
  EXPECT_EQ(job_.cause().summary, "etcd exited with status 0 on node01");
  EXPECT_THAT(job_.cause().evidence, HasSubstr("panic: mmap failed"));
  EXPECT_THAT(job_.bundled(), Contains("logs/" + job_.cause().log));
}

TEST_F(SlurmJob, AKnownSignatureGivesTheKindAndWhetherToRetry) {
  up();
  const Outcome done = run("prefill-0:say=torch.OutOfMemoryError: CUDA out of memory,prefill-0:exit=1");
  EXPECT_THAT(done.out,
              AllOf(HasSubstr("prefill-0 exited with status 1 on node01 [out-of-memory]"), HasSubstr("will not help")));
  EXPECT_EQ(job_.cause().phase, record::Phase::startup);
  EXPECT_EQ(lab_->state_of("1"), "FAILED");
}

TEST_F(SlurmJob, ASlowLoadIsWaitedFor) {
  up();
  const Outcome done = run("decode-0:load=7", {"health_check.no_progress_timeout_seconds=4"});
  EXPECT_EQ(done.status, 0) << done;
}

TEST_F(SlurmJob, AHangEndsLongBeforeTheBudgetAndNamesTheMissingWorker) {
  up(3);
  run("decode-1:hang",
      {"health_check.no_progress_timeout_seconds=3", "roles.decode.nodes=2", "roles.decode.workers=2"});
  EXPECT_EQ(job_.cause().kind.to_text(), "no-progress");
  EXPECT_THAT(job_.cause().summary, EndsWith("missing: decode-1 on node03"));
  EXPECT_THAT(job_.cause().evidence, HasSubstr("1 of 2 decode workers"));
}

TEST_F(SlurmJob, TheBudgetEndsALoadThatNeverFinishes) {
  up();
  run("decode-0:load=600", {"health_check.max_attempts=3", "health_check.interval_seconds=1"});
  EXPECT_EQ(job_.cause().kind.to_text(), "health-timeout");
}

TEST_F(SlurmJob, ATakenPortIsRefusedWithItsHolder) {
  up();
  const auto stale = lab_->start_on_node("node02", {"python3", "-um", "http.server", "9401"});
  ASSERT_TRUE(eventually([&] { return contains(stale->out(), "9401"); }));
  EXPECT_EQ(run().status, 1);
  expect_refusal("port-taken", "port 9401 on node02 is held by python3");
}

TEST_F(SlurmJob, AnUnsynchronisedClockIsRefused) {
  up();
  lab_->shadow_program("timedatectl",
                       "#!/bin/sh\n[ $(hostname) = node02 ] && echo NTPSynchronized=no || echo NTPSynchronized=yes\n");
  EXPECT_EQ(run().status, 1);
  expect_refusal("clock-unsynchronised", "the clock of node02");
}

TEST_F(SlurmJob, ANodeThatLosesPowerIsNoticedBeforeSlurmDoes) {
  up(2, "SlurmdTimeout=600");
  submit_and_await_a_point();
  lab_->cut_power("node02");
  ASSERT_TRUE(eventually([&] { return path_exists(job_.bundle()); })) << job_.own_log();
  expect_first_point_kept(record::Status::failed, "node-lost");
  EXPECT_EQ(job_.cause().node, "node02");
}

TEST_F(SlurmJob, TheLossOfTheSupervisorsOwnNodeFreesTheOthers) {
  up(2, "SlurmdTimeout=600");
  submit_and_await_a_point();
  // Give the second node's agent a few heartbeats, so that it has begun to watch the first node.
  ASSERT_TRUE(eventually([&] { return job_.power_manifest()["started_at_unix"].number() < unix_now() - 2; }));
  lab_->cut_power("node01");
  EXPECT_EQ(lab_->srtctl({"wait", "1"}).status, 1);
  expect_first_point_kept(record::Status::failed, "node-lost");
  EXPECT_EQ(job_.cause().node, "node01");
  EXPECT_TRUE(eventually([&] { return lab_->leftover_processes().empty(); }));
}

TEST_F(SlurmJob, ANodeWhoseAgentIsStarvedIsNotTakenForLost) {
  up();
  lab_->environment["SRTCTL_SIM"] = "decode-0:load=13";
  ASSERT_EQ(lab_->srtctl({"apply", "-f", "recipe.yaml", "--simulate"}).status, 0);
  ASSERT_TRUE(job_.eventually_has_event("step_started"));
  const std::string agent(trim(lab_->on_node("node02", {"pgrep", "--oldest", "-f", "^[^ ]*srtctl agent"}).out));
  ASSERT_EQ(lab_->on_node("node02", {"kill", "-STOP", agent}).status, 0);
  const Outcome done = lab_->srtctl({"wait", "1"});
  EXPECT_EQ(done.status, 0) << done;
}

TEST_F(SlurmJob, ACancelledJobFinishesItsRecordsInsideKillWait) {
  up(2, "KillWait=8");
  submit_and_await_a_point();
  lab_->login({"scancel", "1"});
  ASSERT_TRUE(lab_->eventually_idle());
  expect_first_point_kept(record::Status::cancelled, "cancelled");
}

TEST_F(SlurmJob, APreemptedJobSaysSoAndIsNotRequeued) {
  up(2, "PreemptType=preempt/partition_prio\nPreemptMode=REQUEUE\nPartitionName=urgent Nodes=ALL PriorityTier=9");
  submit_and_await_a_point();
  ASSERT_EQ(lab_->login({"sbatch", "--partition=urgent", "--exclusive", "--nodes=2", "--wrap=true"}).status, 0);
  ASSERT_TRUE(lab_->eventually_idle());
  expect_first_point_kept(record::Status::cancelled, "preempted");
  EXPECT_THAT(job_.events_of_type("job_started"), SizeIs(1));
}

TEST_F(SlurmJob, AJobWindsDownBeforeItsTimeLimit) {
  up();
  submit_and_await_a_point();
  // Slurm checks time limits every half minute, and sends the warning signal at its next check.
  lab_->login({"scontrol", "update", "JobId=1", "TimeLimit=2"});
  ASSERT_TRUE(lab_->eventually_idle());
  expect_first_point_kept(record::Status::timeout, "time-limit");
  EXPECT_EQ(job_.cause().retry, record::Retry::as_is);
  EXPECT_THAT(job_.own_log(), Not(HasSubstr("DUE TO TIME LIMIT")));
}

TEST_F(SlurmJob, BundleCreateRecoversAJobWhoseSupervisorWasKilled) {
  up();
  submit_and_await_a_point();
  const std::string supervisor(
      trim(lab_->on_node("node01", {"pgrep", "--oldest", "-f", "^[^ ]*srtctl supervise"}).out));
  ASSERT_EQ(lab_->on_node("node01", {"kill", "-KILL", supervisor}).status, 0);
  ASSERT_TRUE(lab_->eventually_idle());
  ASSERT_FALSE(path_exists(job_.verdict()));
  const Outcome created = lab_->srtctl({"bundle", "create", job_.root});
  ASSERT_EQ(created.status, 0) << created;
  expect_first_point_kept(record::Status::failed, "supervisor-lost");
}

TEST_F(SlurmJob, AHeterogeneousJobRunsOverBothComponents) {
  up(3);
  const Outcome done = run("", {"resources.het_jobs=true", "roles.decode.nodes=2", "roles.decode.workers=2"});
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(job_.read_verdict().nodes, SizeIs(3));
  EXPECT_THAT(job_.read_verdict().warnings, IsEmpty());
}

TEST_F(SlurmJob, NamesAndFoldersStayText) {
  up();
  const std::string name = "a #b 'c' \"d\" \\e $(touch pwned) %j é";
  const Outcome done = lab_->srtctl({"apply", "-f", "recipe.yaml", "--simulate", "--wait", "--json", "-o",
                                     "my 100%j 'runs' #1", "--set", "name=" + dump_json(name)});
  ASSERT_EQ(done.status, 0) << done;
  EXPECT_EQ(done.json()["output_dir"].text(), lab_->path("my 100%j 'runs' #1/1"));
  EXPECT_EQ(lab_->login({"squeue", "--noheader", "--states=all", "--format=%j"}).out, name + "\n");
  EXPECT_FALSE(path_exists(lab_->path("pwned")));
}

TEST_F(SlurmJob, ARenderedScriptRunsUnderTheCallersSbatch) {
  up();
  const Outcome rendered = lab_->srtctl({"render", "-f", "recipe.yaml", "--simulate", "--to", "rendered"});
  ASSERT_EQ(rendered.status, 0) << rendered;
  EXPECT_EQ(lab_->read_json("rendered/render.json")["total_nodes"], Json(2));
  EXPECT_EQ(lab_->login({"sbatch", std::string(trim(rendered.out))}).status, 0);
  ASSERT_TRUE(lab_->eventually_idle());
  EXPECT_EQ(job_.read_verdict().status, record::Status::completed);
}

}  // namespace srtctl::test
