// Sweeps of simulated jobs on real Slurm.

#include <csignal>

#include "tests/sweep/sweep_in_lab.hpp"

namespace srtctl::test {

TEST_F(Sweep, ABadNodeABadVariantAndTwoKillsStillGiveEveryGoodPointOnce) {
  up(8, 24, {{5, "agg-0:say=error: unrecognized arguments: --gone,agg-0:exit=2"}});
  const auto squatter = lab_->start_on_node("node03", {"python3", "-um", "http.server", "8000"});
  ASSERT_TRUE(eventually([&] { return contains(squatter->out(), "8000"); }));

  after_sbatch_call(7, "kill -KILL $PPID");
  EXPECT_NE(lab_->srtctl(apply()).status, 0);
  after_sbatch_call(9, "[[ -n $SLURMD_NODENAME ]] || kill -KILL $PPID");
  lab_->srtctl(apply({"--resume"}));
  const Outcome done = lab_->srtctl(apply({"--resume", "--wait"}));

  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.out, AllOf(HasSubstr("46 of 48 points delivered"), HasSubstr("[bad-engine-flag]"))) << done;
  EXPECT_THAT(measured(), AllOf(SizeIs(46), Each(Pair(_, 1))));
  const std::vector<record::Verdict> all = verdicts();
  const auto count_kind = [&](std::string_view kind) {
    return std::ranges::count_if(all, [&](const auto& v) { return v.cause && v.cause->kind.to_text() == kind; });
  };
  EXPECT_EQ(count_kind("bad-engine-flag"), 1);
  EXPECT_EQ(jobs_ever_queued(), 24U + count_kind("port-taken"));
}

TEST_F(Sweep, RetriesAndTheCapNeedNoCommandToStayBehind) {
  up(4, 6, {{1, "agg-0:say=OSError: Stale file handle,agg-0:exit=1"}});
  ASSERT_EQ(lab_->srtctl(apply({"--max-in-flight", "2", "--retries", "1"})).status, 0);
  ASSERT_TRUE(lab_->eventually_idle());
  const std::vector<record::Verdict> all = verdicts();
  EXPECT_THAT(all, SizeIs(7));
  for (const record::Verdict& one : all) {
    EXPECT_LE(std::ranges::count_if(all,
                                    [&](const auto& other) {
                                      return other.started_at <= one.started_at && one.started_at < other.ended_at;
                                    }),
              2);
  }
  const Json status = lab_->srtctl({"status", "--json"}).json();
  EXPECT_EQ(status["status"], Json("failed"));
  EXPECT_EQ(status["items"].items().at(1)["missing"], Json(std::vector{1, 2}));
  EXPECT_THAT(lab_->srtctl({"status"}).out, HasSubstr("5 completed, 1 failed"));
}

TEST_F(Sweep, TheRestWaitForTheCanary) {
  up(3, 3, {{0, "agg-0:load=2"}});
  ASSERT_EQ(lab_->srtctl(apply({"--canary"})).status, 0);
  ASSERT_TRUE(lab_->eventually_idle());
  const double served = JobFiles{{lab_->path("outputs/1")}}.events_of_type("healthy").at(0).time;
  for (const record::Verdict& verdict : verdicts()) EXPECT_TRUE(verdict.name == "v0" || verdict.started_at > served);
  EXPECT_THAT(measured(), SizeIs(6));
}

TEST_F(Sweep, ACanaryThatFailsSavesTheRest) {
  up(3, 3, {{0, "agg-0:exit=2"}});
  const Outcome done = lab_->srtctl(apply({"--canary", "--wait"}));
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.out, HasSubstr("stopped: the canary, v0, served no request"));
  EXPECT_EQ(jobs_that_started(), 1);
}

TEST_F(Sweep, StopsWhenJobsKeepFailingTheSameWayAndResumesOnceMended) {
  const std::string fault = "agg-0:say=CUDA out of memory,agg-0:exit=1";
  up(1, 5, {{1, fault}, {2, fault}, {3, fault}, {4, fault}});
  const Outcome stopped = lab_->srtctl(apply({"--wait", "--stop-after", "2"}));
  EXPECT_THAT(stopped.out, HasSubstr("stopped: 2 jobs in a row failed the same way [out-of-memory]")) << stopped;
  EXPECT_EQ(jobs_that_started(), 3);

  write_recipe(5, {});
  const Outcome resumed = lab_->srtctl(apply({"--wait", "--resume"}));
  EXPECT_EQ(resumed.status, 0) << resumed;
  EXPECT_THAT(measured(), AllOf(SizeIs(10), Each(Pair(_, 1))));
}

TEST_F(Sweep, ResumeRunsOnlyTheMissingPoints) {
  up(1, 1, {{0, "agg-0:exit=1@7"}});
  EXPECT_EQ(lab_->srtctl(apply({"--wait"})).status, 1);
  ASSERT_THAT(measured(), ElementsAre(Pair("v0@1", 1)));
  const Words preview{"dry-run", "-f", "recipe.yaml", "--simulate", "--resume"};
  EXPECT_THAT(lab_->srtctl(preview).out,
              AllOf(HasSubstr("This job is simulated"), ContainsRegex("concurrenc[a-z]* 2[^,]")));
  const Outcome resumed = lab_->srtctl({"apply", "--resume", "--wait"});
  EXPECT_THAT(lab_->srtctl(preview).err, HasSubstr("v0 is done, and would not be submitted"));
  EXPECT_EQ(resumed.status, 0) << resumed;
  EXPECT_THAT(measured(), ElementsAre(Pair("v0@1", 1), Pair("v0@2", 1)));
  EXPECT_EQ(lab_->srtctl({"apply", "--resume", "--json"}).json()["status"], Json("no-submissions"));
}

TEST_F(Sweep, NeitherATimedOutSbatchNorTwoCommandsAtOnceDoubleAJob) {
  up(4, 4);
  after_sbatch_call(
      2, "echo 'sbatch: error: Batch job submission failed: Socket timed out on send/recv operation' >&2; exit 1");
  const auto first = lab_->start_srtctl(apply({"--resume", "--wait"}));
  const auto second = lab_->start_srtctl(apply({"--resume", "--wait"}));
  EXPECT_EQ(first->wait().status, 0);
  EXPECT_EQ(second->wait().status, 0);
  EXPECT_EQ(jobs_ever_queued(), 4U);
}

TEST_F(Sweep, ARefusalIsShownOnceAndTheJobsThatWereQueuedAreListed) {
  up(2, 1);
  lab_->write("recipe.yaml",
              lab_->read("recipe.yaml") + "zip_override_x: {name: [a, b, c], slurm: {partition: nowhere}}\n");
  const Outcome done = lab_->srtctl(apply({"--json"}));
  EXPECT_EQ(done.status, 1);
  EXPECT_EQ(split(replace_all(done.err, "error: sbatch refused", "\1"), '\1').size(), 2U) << done;
  EXPECT_THAT(split_lines(done.out),
              ElementsAre(HasSubstr(R"("status": "submitted", "slurm_job_id": "1")"), HasSubstr("nvalid partition")));
}

TEST_F(Sweep, AJobThatNoPartitionCanHoldIsNotLeftWaiting) {
  up(1, 1);
  const Outcome done =
      lab_->srtctl(apply({"--wait", "--set", "roles.agg.nodes=2", "--set", "roles.agg.args.tp-size=8"}));
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.err, HasSubstr("a job needs 2 nodes, but the partition batch has 1"));
  EXPECT_EQ(jobs_ever_queued(), 0U);
}

TEST_F(Sweep, WithNoPartitionOrAccountNamedSlurmsDefaultsHold) {
  up(1, 1);
  lab_->write("srtslurm.yaml", "network_interface: eth0\n");
  const Outcome done = lab_->srtctl(apply({"--wait"}));
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(lab_->srtctl(apply({"--set", "roles.agg.nodes=2", "--set", "roles.agg.args.tp-size=8"})).err,
              HasSubstr("a job needs 2 nodes, but the default partition has 1"));
}

TEST_F(Sweep, AFullQueueIsFilledAgainAsJobsEnd) {
  up(2, 4);
  lab_->shadow_program("sbatch",
                       "#!/bin/bash\n(($(/usr/bin/squeue -h | wc -l) < 3)) && exec /usr/bin/sbatch \"$@\"\n"
                       "echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2; exit 1\n");
  EXPECT_EQ(lab_->srtctl(apply()).status, 1);
  EXPECT_EQ(lab_->srtctl({"wait"}).status, 0);
  EXPECT_THAT(measured(), SizeIs(8));
}

TEST_F(Sweep, ApplyKeepsTheContractOfInferenceXsLauncher) {
  up(1, 2);
  lab_->environment["RUNNER_NAME"] = "runner_7";
  const Outcome done = lab_->srtctl({"apply", "-f", "recipe.yaml", "--mock", "--tags", "a,b", "--set",
                                     "benchmark.osl=8", "--json", "--yes", "--file", "recipe.yaml:override_01"});
  const Json line = done.json();
  EXPECT_EQ(line["status"], Json("submitted"));
  EXPECT_EQ(line["job_name"], Json("runner_7"));
  EXPECT_EQ(line["output_dir"].text(), lab_->path("outputs/1"));
  EXPECT_EQ(must(read_json_file(line["metadata_path"].text()))["tags"], Json(Words{"a", "b"}));
  EXPECT_THAT(lab_->read("outputs/1/config_01.yaml"), HasSubstr("osl: 8"));
  // The job has its own copy of the recipe, so breaking the file changes nothing.
  lab_->write("recipe.yaml", "broken: [");
  EXPECT_THAT(lab_->srtctl({"logs", "-f", "1"}).out, HasSubstr("simulated job 1 (v1): completed"));
  EXPECT_THAT(lab_->srtctl({"logs", "1", "--step", "agg-0"}).out, HasSubstr("simulated"));

  const Outcome broken = lab_->srtctl(apply({"--json"}));
  EXPECT_EQ(broken.status, 1);
  EXPECT_EQ(broken.json()["status"], Json("error"));
  EXPECT_EQ(jobs_ever_queued(), 1U);
}

TEST_F(Sweep, AJobDirectoryIsNeverOverwritten) {
  up(1, 1);
  lab_->write("outputs/1/verdict.json", "precious");
  const Outcome done = lab_->srtctl(apply());
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.err, HasSubstr("outputs/1 already exists"));
  EXPECT_THAT(list_folder(lab_->path("outputs/1")), SizeIs(1));
  EXPECT_EQ(lab_->state_of("1"), "CANCELLED");
}

TEST_F(Sweep, WaitOutlastsAControllerThatDoesNotAnswer) {
  up(2, 2);
  ASSERT_EQ(lab_->srtctl(apply()).status, 0);
  lab_->shadow_program("squeue",
                       fmt::format("#!/bin/bash\necho >>{0}\n(($(wc -l <{0}) > 3)) && exec /usr/bin/squeue \"$@\"\n"
                                   "echo 'slurm_load_jobs error: Socket timed out' >&2; exit 1\n",
                                   lab_->path("squeue-calls")));
  const Outcome done = lab_->srtctl({"wait"});
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(done.out, HasSubstr("4 of 4 points delivered"));
}

TEST_F(Sweep, ASignalCancelsExactlyOurOwnJobs) {
  up(2, 3, {{0, "agg-0:hang"}, {1, "agg-0:hang"}, {2, "agg-0:hang"}});
  ASSERT_EQ(lab_->login({"sbatch", "--job-name=v0", "--exclusive", "--wrap=sleep 600"}).status, 0);
  const auto waiting = lab_->start_srtctl(apply({"--wait", "--cancel-on-exit"}));
  ASSERT_TRUE(JobFiles{{lab_->path("outputs/2")}}.eventually_has_event("step_started"));
  const std::string pid(trim(lab_->login({"pgrep", "-f", "^[^ ]*srtctl apply"}).out));
  lab_->login({"kill", "-TERM", pid});
  EXPECT_EQ(waiting->wait().status, 128 + SIGTERM);
  EXPECT_THAT(lab_->srtctl({"wait"}).out, HasSubstr("3 cancelled"));
  EXPECT_EQ(lab_->state_of("1"), "RUNNING");
}

TEST_F(Sweep, ExportsWhatInferenceXsWorkflowsUpload) {
  Lab lab(2);
  lab.environment.update({{"RESULT_FILENAME", "R"},
                          {"RUNNER_TYPE", "gb200"},
                          {"IMAGE", "image"},
                          {"MODEL_PREFIX", "qwen"},
                          {"FRAMEWORK", "sglang"},
                          {"PRECISION", "bf16"},
                          {"SPEC_DECODING", "none"},
                          {"DISAGG", "true"},
                          {"ISL", "1024"},
                          {"OSL", "64"}});
  for (const std::string role : {"PREFILL_", "DECODE_"}) {
    lab.environment.update(
        {{role + "TP", "4"}, {role + "EP", "1"}, {role + "DP_ATTN", "false"}, {role + "NUM_WORKERS", "1"}});
  }
  ASSERT_EQ(lab.srtctl({"apply", "-f", lab.write("recipe.yaml", short_recipe()), "--simulate"}).status, 0);
  lab.environment.erase("RESULT_FILENAME");
  const Outcome done = lab.srtctl({"wait", "--export", "workspace"});
  const std::string stem = "R_sa-bench_isl_1024_osl_64_conc2_gpus_8_ctx_4_gen_4.json";
  for (const std::string& name :
       Words{stem, "multinode_server_logs.tar.gz", "LOGS/benchmark.out", "LOGS/power/power-producer-sha.txt",
             "power_audit_R/simulated_power_validation_" + stem}) {
    EXPECT_TRUE(path_exists(lab.path("workspace/simulated_" + name))) << name << done;
  }
  const Json aggregate = lab.read_json("workspace/simulated_agg_" + stem);
  EXPECT_EQ(aggregate["hw"], Json("gb200")) << done;
  EXPECT_EQ(aggregate["power_valid"], Json(0));
  EXPECT_EQ(done.status, 0) << done;

  lab.write("workspace/mine.txt", "kept");
  ASSERT_EQ(lab.srtctl({"apply", "-f", "recipe.yaml", "--simulate", "--set", "benchmark.concurrencies=[3]", "--wait",
                        "--export", "workspace"})
                .status,
            0);
  EXPECT_FALSE(path_exists(lab.path("workspace/simulated_agg_" + stem)))
      << "an earlier job's result would pass for this one's";
  EXPECT_EQ(lab.read("workspace/mine.txt"), "kept");
}

TEST_F(Sweep, AResumeRunsOnlyTheBenchmarksThatAreMissing) {
  Lab& lab = lab_.emplace(2);
  lab.write("recipe.yaml", short_recipe() + fmt::format("benchmarks:\n  - {{name: fine, type: sa-bench, isl: 32, osl: "
                                                        "16, concurrencies: [1], num_prompts_mult: 2}}\n"
                                                        "  - {{name: flaky, type: custom, command: 'test -e {}'}}\n",
                                                        lab.path("mended")));
  const Words options{"--unset", "benchmark", "--set", "telemetry.enabled=false", "--wait", "--json", "--resume"};
  ASSERT_EQ(lab.srtctl(apply(options)).status, 1);
  EXPECT_EQ(lab.srtctl({"status", "outputs", "--json"}).json()["items"].items().at(0)["missing_benchmarks"],
            Json(Words{"flaky"}));
  lab.write("mended", "");
  const Outcome resumed = lab.srtctl(apply(options));
  ASSERT_EQ(resumed.status, 0) << resumed;
  ASSERT_THAT(verdicts(), SizeIs(2));
  EXPECT_THAT(verdicts()[1].benchmarks, ElementsAre(Field(&record::BenchmarkOutcome::name, "flaky")));
}

TEST(DryRun, ShowsTheCachedImageAndImportsNothing) {
  const Workspace space;
  space.write("srtslurm.yaml", "image_cache: {dir: images}\n");
  const Outcome done = space.srtctl({"dry-run", "-f", space.write("recipe.yaml", short_recipe())});
  EXPECT_THAT(done.out, HasSubstr("--container-image=" + space.path("images").native())) << done;
  EXPECT_FALSE(path_exists(space.path("images")));
}

TEST(Apply, WithoutSlurmSaysWhatToDo) {
  Workspace space;
  space.environment["PATH"] = space.root();
  const Outcome done = space.srtctl({"apply", "-f", space.write("recipe.yaml", short_recipe()), "--simulate"});
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.err, AllOf(HasSubstr("sbatch is not in PATH"), HasSubstr("srtctl run --simulate")));
  EXPECT_FALSE(path_exists(space.path("outputs")));
}

}  // namespace srtctl::test
