// Jobs without --simulate: the true srun lines, mounts and environment, with real etcd, NATS and nginx. Only the
// engine, the frontend and dcgm-exporter are stand-ins.

#include "tests/stand_ins/stand_ins.hpp"
#include "tests/support/container_job.hpp"
#include "tests/support/jobs.hpp"
#include "tests/support/lab.hpp"

namespace srtctl::test {

class ContainerJob : public ContainerJobTest {
 protected:
  Outcome apply(const Words& edits = {}) {
    return lab_->srtctl(with_edits({"apply", "-f", "recipe.yaml", "--wait"}, edits));
  }

  /// A TRT-LLM worker over two nodes, which is one step of eight tasks. Its second node's first rank ends with `code`.
  void run_with_a_rank_that_ends(int code) {
    lab_->add_to_image(
        "/usr/local/bin/trtllm-llmapi-launch",
        fmt::format(
            "#!/bin/sh\n[ $SLURM_PROCID != 4 ] && exec sleep 600\necho 'RuntimeError: rank 4 gives up'; exit {}\n",
            code));
    lab_->write("recipe.yaml",
                "{schema: 2, name: ranks, model: {path: weights, container: image, precision: fp8}, resources: "
                "{gpu_type: h100},\n"
                " engine: trtllm, frontend: {type: trtllm_serve, enable_multiple_frontends: false},\n"
                " roles: {agg: {nodes: 2, workers: 1, args: {tensor_parallel_size: 8}}}}\n");
    const Outcome done = apply();
    EXPECT_EQ(job_.cause().summary, fmt::format("agg-0 exited with status {} on node02", code)) << done;
    EXPECT_EQ(job_.cause().evidence, "RuntimeError: rank 4 gives up");
  }
};

TEST_F(ContainerJob, StepsThatInstallNothingShareOneUnpackedImageOnEachNode) {
  const Words edits{"frontend.enable_multiple_frontends=false", "telemetry=null",
                    "roles.prefill.env.AT_START=open('/usr/' + os.environ['SLURM_STEP_ID'] + '.cache', 'w')"};
  ASSERT_EQ(lab_->srtctl(with_edits({"apply", "-f", "recipe.yaml", "--serve-only"}, edits)).status, 0);
  ASSERT_TRUE(job_.eventually_has_event("healthy")) << job_.own_log();
  // On node01, etcd, NATS, the frontend and prefill-0 have one root, and prefill-1 has another. node02 has the third.
  EXPECT_THAT(lab_->unpacked_containers(), SizeIs(3));
  const auto caches_of = [&](const std::string& step) {
    return lab_->srtctl({"exec", "1", "--step", step, "--", "sh", "-c", "ls /usr/*.cache /model/*"}).out;
  };
  EXPECT_THAT(caches_of("prefill-0"), MatchesRegex("/model/config.json\n/usr/[0-9]+.cache\n"));
  EXPECT_EQ(caches_of("etcd"), caches_of("prefill-0"));
  EXPECT_NE(caches_of("prefill-1"), caches_of("prefill-0"));
  lab_->srtctl({"cancel", "1"});
  EXPECT_EQ(lab_->srtctl({"wait", "1"}).status, 0) << job_.own_log();
  EXPECT_THAT(lab_->unpacked_containers(), IsEmpty());
}

TEST_F(ContainerJob, AStepThatCannotJoinTheSharedRootUnpacksItsOwn) {
  lab_->environment["ENROOT_LAB_NO_NAMES"] = "1";
  const Outcome done = apply();
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(job_.log("shared-image-1.out"), HasSubstr("does not exist, and --container-image is not set"));
  EXPECT_THAT(job_.log("node01_prefill_w0.out"), Not(HasSubstr("pyxis")));
  EXPECT_THAT(lab_->unpacked_containers(), IsEmpty());
}

TEST_F(ContainerJob, WhatASetupScriptWritesIsSeenByNoOtherStep) {
  lab_->write("configs/patch.sh", "touch /usr/patched.$SLURM_STEP_ID\n");
  const Words edits{"setup_script=patch.sh", "telemetry=null"};
  ASSERT_EQ(lab_->srtctl(with_edits({"apply", "-f", "recipe.yaml", "--serve-only"}, edits)).status, 0);
  ASSERT_TRUE(job_.eventually_has_event("healthy")) << job_.own_log();
  for (const auto& [step, patches] : {std::pair{"prefill-0", "1\n"}, {"etcd", "0\n"}})
    EXPECT_EQ(lab_->srtctl({"exec", "1", "--step", step, "--", "sh", "-c", "ls /usr | grep -c patched"}).out, patches);
}

TEST_F(ContainerJob, RunsWithRealServices) {
  lab_->shadow_program("srun",
                       fmt::format("#!/bin/sh\necho \"$*\" >>{}\nexec /usr/bin/srun \"$@\"\n", lab_->path("srun.log")));
  const Outcome done = apply();
  ASSERT_EQ(done.status, 0) << done;
  const record::Verdict verdict = job_.read_verdict();
  EXPECT_FALSE(verdict.simulated);
  EXPECT_NEAR(verdict.points.at(0).gpu_watts.value(), 8 * 500, 1e-6);

  const Json decode = must(parse_json(job_.log("seen_decode.json")));
  EXPECT_EQ(decode["host"], Json("node02"));
  EXPECT_EQ(decode["model"], Json(Words{"config.json"}));
  EXPECT_EQ(decode["env"]["AWKWARD"], Json("a,b \"c\" 'd' $HOME `id`\n\\"));
  // The log is masked with one star for each character, so this shows that the real token reached the worker.
  EXPECT_EQ(decode["env"]["HF_TOKEN"], Json("*******************"));
  EXPECT_EQ(decode["env"]["HEAD_NODE_IP"], Json("10.77.0.1"));
  EXPECT_THAT(must(parse_json(job_.log("seen_prefill.json")))["env"]["CUDA_VISIBLE_DEVICES"].text(),
              AnyOf("0,1", "2,3"));
  EXPECT_THAT(job_.log("nginx.conf"), HasSubstr("10.77.0.2:8180"));
  EXPECT_THAT(job_.log("node02_decode_w0.out"), EndsWith("stopped by SIGTERM\n"));
  EXPECT_THAT(list_folder(lab_->path("configs")), IsEmpty());
  EXPECT_THAT(lab_->leftover_processes(), IsEmpty());

  EXPECT_THAT(verdict.warnings, Contains("the decode workers have sglang 0.5.2, but the recipe's identity says 0.5.1"));
  EXPECT_THAT(lab_->read("outputs/1/recipe.lock.yaml"), AllOf(HasSubstr("sha256:"), HasSubstr("status: match")));
  EXPECT_EQ(lab_->srtctl({"validate", job_.lockfile()}).status, 0);

  const std::string srun_lines = lab_->read("srun.log");
  EXPECT_THAT(srun_lines, AllOf(HasSubstr("--container-image=" + lab_->path("engine.sqsh").native()),
                                HasSubstr(lab_->path("weights:/model").native())));
  const std::string bundled = lab_->run({"tar", "--zstd", "-xOf", job_.bundle(), "--exclude=seen_*"}).out;
  EXPECT_THAT(bundled, HasSubstr("HF_TOKEN: REDACTED"));
  for (const char* secret : {"hf_0123456789secret", "sk-engine-secret"})
    EXPECT_FALSE(contains(srun_lines + bundled + done.out + done.err, secret)) << secret;
}

TEST_F(ContainerJob, OneRankThatFailsFailsItsStep) { run_with_a_rank_that_ends(3); }
TEST_F(ContainerJob, OneRankThatEndsWithZeroDoesToo) { run_with_a_rank_that_ends(0); }

TEST_F(ContainerJob, ANodeLocalPathThatIsMissingIsRefusedWithItsNode) {
  lab_->append_to("srtslurm.yaml", "compute_only_paths: [/dev/shm]\n");
  lab_->on_node("node01", {"mkdir", "/dev/shm/weights"});
  EXPECT_EQ(apply({"model.path=/dev/shm/weights"}).status, 1);
  EXPECT_THAT(job_.cause().summary, StartsWith("/dev/shm/weights does not exist on node02"));
  EXPECT_EQ(job_.cause().retry, record::Retry::elsewhere);
}

// srun cuts a line at 1,024 bytes, and may put another node's between the pieces.
TEST_F(ContainerJob, LongReportsOfSeveralNodesArriveWhole) {
  lab_->append_to("srtslurm.yaml", "compute_only_paths: [/dev/shm]\n");
  const std::string path = "/dev/shm/" + join(Words(15, std::string(200, 'w')), "/");
  EXPECT_EQ(apply({"model.path=" + path}).status, 1);
  EXPECT_THAT(job_.cause().summary, StartsWith(path + " does not exist on node0"));
}

TEST_F(ContainerJob, AGpuThatIsStillHeldIsRefusedWithItsHolder) {
  install_stand_in_drivers(*lab_);
  lab_->write("gpus/node02/1.pid", "1");
  EXPECT_EQ(apply().status, 1);
  EXPECT_THAT(job_.cause().summary, AllOf(StartsWith("GPU 1 of node02 is still held by "), HasSubstr("(pid 1, ")));
  EXPECT_THAT(job_.events_of_type("step_started"), IsEmpty());
  EXPECT_THAT(lab_->read("outputs/1/recipe.lock.yaml"), HasSubstr("580.1"));
}

TEST_F(ContainerJob, AnMpsServerHoldsAGpuOnlyForAClient) {
  install_stand_in_drivers(*lab_);
  std::filesystem::copy_file("/bin/bash", lab_->path("nvidia-cuda-mps-server"));
  const auto server = lab_->start_on_node(
      "node02", {"./nvidia-cuda-mps-server", "-c", "mkdir -p gpus/node02; echo $$ >gpus/node02/1.pid; sleep 300; :"});
  ASSERT_TRUE(eventually([&] { return size_of_file(lab_->path("gpus/node02/1.pid")) > 0; }));
  const Outcome done = apply();
  EXPECT_EQ(done.status, 0) << done;
  lab_->write("gpus/node02/1.mps_client", "1");
  EXPECT_THAT(apply().out, HasSubstr("GPU 1 of node02 is still held by "));
}

TEST_F(ContainerJob, RealServicesMoveToOtherPortsOnASharedNode) {
  lab_->write("srtslurm.yaml", replace_all(lab_->read("srtslurm.yaml"), "exclusive_sbatch_directive: true",
                                           "exclusive_sbatch_directive: false"));
  std::vector<std::unique_ptr<Background>> squatters;
  for (const std::string port : {"2379", "2380", "4222", "8000", "9401"}) {
    squatters.push_back(lab_->start_on_node("node01", {"python3", "-um", "http.server", port}));
    ASSERT_TRUE(eventually([&] { return contains(squatters.back()->out(), port); }));
  }
  const Outcome done = apply();
  EXPECT_EQ(done.status, 0) << done;
  for (const auto& squatter : squatters) EXPECT_EQ(squatter->err(), "") << "it was sent a request";
}

TEST_F(ContainerJob, HostSetUpMayCreateAPathThatTheJobNeeds) {
  const Outcome done =
      lab_->srtctl(with_edits({"apply", "-f", "recipe.yaml", "--wait", "--no-preflight"},
                              {"model.path=/dev/shm/weights", "host_setup.commands=['mkdir /dev/shm/weights']"}));
  EXPECT_EQ(done.status, 0) << done;
}

TEST_F(ContainerJob, TeardownRunsOnEveryNodeEvenAfterACancel) {
  const Words edits{"host_setup.commands=['echo set up']", "host_setup.teardown=['echo undone on $(hostname)']",
                    "benchmark.num_prompts_mult=100000"};
  ASSERT_EQ(lab_->srtctl(with_edits({"apply", "-f", "recipe.yaml"}, edits)).status, 0);
  ASSERT_TRUE(job_.eventually_has_event("healthy")) << job_.own_log();
  EXPECT_THAT(job_.log("host_teardown_node02.out"), Not(HasSubstr("undone")));
  lab_->srtctl({"cancel", "1"});
  EXPECT_EQ(lab_->srtctl({"wait", "1", "--json"}).json()["status"], Json("cancelled"));
  EXPECT_THAT(job_.log("host_teardown_node01.out"), HasSubstr("undone on node01"));
  EXPECT_THAT(job_.log("host_teardown_node02.out"), HasSubstr("undone on node02"));
}

TEST_F(ContainerJob, TeardownRunsWithoutTheSupervisorAndTheVerdictSaysWhereItDidNot) {
  for (const std::string id : {"1", "2", "3", "4"}) {
    // In job 4, the hook on one node dies before it has done its work.
    const std::string hook =
        id == "4" ? "[ $(hostname) = node01 ] || kill -KILL 0; echo undone" : "sleep 0.2; echo undone";
    const JobFiles job{{lab_->path("outputs") / id}};
    const Words edits{"host_setup.commands=['true']", "host_setup.teardown=['" + hook + "']",
                      "benchmark.num_prompts_mult=100000"};
    ASSERT_EQ(lab_->srtctl(with_edits({"apply", "-f", "recipe.yaml"}, edits)).status, 0);
    ASSERT_TRUE(job.eventually_has_event("step_ended", "host-setup")) << job.own_log();
    const std::string supervisor(
        trim(lab_->on_node("node01", {"pgrep", "--oldest", "-f", "^[^ ]*srtctl supervise"}).out));
    ASSERT_EQ(lab_->on_node("node01", {"kill", "-KILL", supervisor}).status, 0);
    EXPECT_EQ(lab_->srtctl({"wait", id}).status, 1);
    EXPECT_THAT(job.log("host_teardown_node01.out"), HasSubstr("undone"));
    if (id == "4") {
      EXPECT_THAT(job.read_verdict().warnings,
                  ElementsAre(HasSubstr("host-teardown is not known to have run on node02")));
    } else {
      EXPECT_THAT(job.log("host_teardown_node02.out"), HasSubstr("undone"));
      EXPECT_THAT(job.read_verdict().warnings, IsEmpty());
    }
  }
}

TEST_F(ContainerJob, WhatIsMissingIsNamedAndNothingIsSubmitted) {
  const Outcome no_files = apply({"model.path=/no/weights", "model.container=/no/image.sqsh", "setup_script=patch.sh"});
  EXPECT_THAT(no_files.err, HasSubstr("configs/patch.sh does not exist"));
  EXPECT_EQ(no_files.status, 1);
  EXPECT_THAT(no_files.err, AllOf(HasSubstr("/no/weights does not exist"), HasSubstr("/no/image.sqsh does not exist"),
                                  HasSubstr("help:")));

  const std::string cluster = lab_->read("srtslurm.yaml");
  const std::string other = contains(lab_->run({"uname", "-m"}).out, "x86") ? "aarch64" : "x86_64";
  lab_->write("srtslurm.yaml", cluster + "compute_arch: " + other + "\n");
  EXPECT_THAT(apply().err, HasSubstr("the compute nodes are " + other + ", and there is no srtctl for them"));
  lab_->write("srtslurm.yaml",
              fmt::format("{0}compute_arch: {1}\ncompute_binaries: {{{1}: /bin/true}}\n", cluster, other));
  EXPECT_THAT(apply().err, HasSubstr("but /bin/true is for"));
  EXPECT_EQ(lab_->login({"squeue", "--noheader", "--states=all"}).out, "");
}

}  // namespace srtctl::test
