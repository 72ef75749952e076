#include "srtctl/launch/containers.hpp"
#include "srtctl/launch/host_list.hpp"
#include "srtctl/launch/shared_roots.hpp"
#include "srtctl/launch/slurm_commands.hpp"
#include "srtctl/launch/step_script.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

TEST(HostList, KeepsOrderAndPaddingAndMultipliesOut) {
  EXPECT_THAT(must(launch::expand_host_list("n[08-10,3],x[1-2]y[1-2],solo")),
              ElementsAre("n08", "n09", "n10", "n3", "x1y1", "x1y2", "x2y1", "x2y2", "solo"));
}

TEST(HostList, RefusesWhatIsMalformedOrEndless) {
  for (const char* list : {"n[1-", "n[3-1]", "n[a]", "n[]", "n[0-9223372036854775807]", "a[1-999]b[1-999]"}) {
    EXPECT_FALSE(launch::expand_host_list(list)) << list;
  }
}

TEST(SharedRoots, AreForStepsOfOneNodeThatLeaveTheirImageAsItIs) {
  const plan::Step etcd{.name = "etcd", .role = "etcd", .nodes = {"a"}, .image = "image"};
  const auto shares_with_etcd = [&](const std::function<void(plan::Step&)>& change) {
    plan::Plan plan{.steps = {etcd, {.name = "w", .kind = plan::StepKind::worker, .nodes = {"a"}, .image = "image"}}};
    change(plan.steps[1]);
    return launch::steps_sharing_root(plan, plan.steps[1]) == Words{"etcd", "w"};
  };
  EXPECT_TRUE(shares_with_etcd([](plan::Step& step) { step.preamble = "ulimit -n 9 && export A=1; umask 0"; }));
  EXPECT_FALSE(shares_with_etcd([](plan::Step& step) { step.preamble = "ulimit -n 9 && pip install x"; }));
  EXPECT_FALSE(shares_with_etcd([](plan::Step& step) { step.before = {{"bash", "install-dynamo.sh"}}; }));
  EXPECT_FALSE(shares_with_etcd([](plan::Step& step) { step.kind = plan::StepKind::benchmark; }));
  EXPECT_FALSE(shares_with_etcd([](plan::Step& step) { step.nodes = {"b"}; }));
  EXPECT_FALSE(shares_with_etcd([](plan::Step& step) { step.image = "other"; }));
  EXPECT_FALSE(shares_with_etcd([](plan::Step& step) { step.env["NVIDIA_DRIVER_CAPABILITIES"] = "all"; }));
  EXPECT_FALSE(shares_with_etcd([](plan::Step& step) { step.srun_options["container-name"] = "mine"; }));
}

TEST(Srun, EveryOptionIsOneWordAndTheRecipeHasTheLastSay) {
  const plan::Plan plan{.job_id = "7", .job_directory = "/100%/7"};
  const plan::Step step{
      .name = "decode-0",
      .kind = plan::StepKind::worker,
      .nodes = {"a", "b"},
      .ntasks = 8,
      .mpi = "pmix",
      .image = "registry#image",
      .mounts = {{"/m", "/model", "ro"}},
      .srun_options = {{"cpu-bind", "verbose,none"}, {"container-mounts", "/x:/y"}, {"oversubscribe", ""}},
      .log = "d.out"};
  EXPECT_EQ(join(launch::srun_command(plan, step), " "),
            "srun --jobid=7 --overlap --export=ALL --cpu-bind=verbose,none --wait=0 --kill-on-bad-exit=1 --mpi=pmix "
            "--ntasks=8 "
            "--nodes=2 --ntasks-per-node=4 --nodelist=a,b --container-mounts=/m:/model:ro,/x:/y --oversubscribe "
            "--container-image=registry#image --no-container-entrypoint --no-container-mount-home "
            "--container-writable --job-name=decode-0 "
            "--output=/100%%/7/logs/d.out --open-mode=append --error=all bash /srtctl/keep-task.sh "
            "bash /srtctl/steps/decode-0.sh");
}

TEST(Srun, ApptainerGetsTheContainerOptionsAndSrunNone) {
  const plan::Plan plan{
      .job_id = "7", .job_directory = "/out/7", .site = {.container_runtime = plan::ContainerRuntime::apptainer}};
  const plan::Step step{.name = "a",
                        .nodes = {"n"},
                        .image = "nvcr.io#team/engine:1@sha256:ff",
                        .mounts = {{"/old", "/model"}, {"tmpfs", "/cache"}, {"/my m", "/model", "rbind+ro"}},
                        .srun_options = {{"container-workdir", "/work"}, {"container-mounts", "/x:/y"}}};
  const std::string line = join(launch::srun_command(plan, step), "|");
  EXPECT_THAT(line,
              EndsWith("|bash|/out/7/runtime/run-in-apptainer.sh|writable|exec|--no-eval|--no-mount=cwd|"
                       "--pwd=/work|--no-home|--bind=/my m:/model:ro|--scratch=/cache|--bind=/x:/y|"
                       "docker://nvcr.io/team/engine@sha256:ff|bash|/srtctl/keep-task.sh|bash|/srtctl/steps/a.sh"));
  EXPECT_THAT(line, Not(HasSubstr("container-")));
}

TEST(Containers, TheReasonOfAFailedStartIsNotTheLineThatAlwaysEndsIt) {
  const std::string reason = "slurmstepd: error: pyxis:     [ERROR] 50-site.sh exited with return code 1";
  EXPECT_EQ(
      launch::container_failure_reason(
          {"pyxis: importing docker image: a", "slurmstepd: error: pyxis: container start failed with error code: 1",
           "slurmstepd: error: pyxis: printing enroot log file:", reason,
           "slurmstepd: error: pyxis: couldn't start container",
           "slurmstepd: error: spank: required plugin spank_pyxis.so: task_init() failed with rc=-1"}),
      reason);
  EXPECT_EQ(launch::container_failure_reason({"pyxis: importing docker image: a"}), "");
}

TEST(StepScript, ALoginShellKeepsThePathThatItWasGiven) {
  Workspace space;
  space.environment["HOME"] = space.root();
  space.write(".bash_profile", "PATH=/usr/bin:/bin\n");
  plan::Step step{.preamble = "PATH=/image/bin:/usr/bin", .argv = {"bash", "-lc", "echo $PATH"}};
  EXPECT_THAT(space.run({"bash"}, launch::step_script({}, step)).out, EndsWith("/image/bin:/usr/bin:/usr/bin:/bin\n"));
  step.env["PATH"] = "/recipe/bin:/usr/bin";
  EXPECT_THAT(space.run({"bash"}, launch::step_script({}, step)).out, EndsWith("/recipe/bin:/usr/bin\n"));
}

TEST(Sbatch, ADirectiveCannotStartALineOfItsOwn) {
  const plan::Plan plan{.job_directory = "/out/7",
                        .sbatch = {{{"comment", "a\nrm -rf x"}, {"exclude", "'n[1-2]'"}, {"exclusive", ""}}}};
  EXPECT_THAT(launch::batch_script(plan),
              HasSubstr("#SBATCH --comment=\"a rm -rf x\"\n#SBATCH --exclude=n[1-2]\n#SBATCH --exclusive\n"));
}

TEST(StepScript, GpusAreNumbersUnderOneMaskWhateverSlurmSet) {
  Workspace space;
  space.environment.update({{"CUDA_VISIBLE_DEVICES", "GPU-aa,GPU-bb"}, {"GPU_DEVICE_ORDINAL", "0,1"}});
  plan::Step step{.gpus = {0, 1},
                  .argv = {"sh", "-c", "echo $CUDA_VISIBLE_DEVICES/$ROCR_VISIBLE_DEVICES/$GPU_DEVICE_ORDINAL"}};
  const auto run = [&] { return space.run({"bash"}, launch::step_script({.gpus_per_node = 2}, step)).out; };
  EXPECT_EQ(run(), "0,1//0,1\n");
  step.env["ROCR_VISIBLE_DEVICES"] = "1";
  EXPECT_EQ(run(), "/1/\n");
}

TEST(StepScript, AFailureBeforeTheCommandFailsTheStep) {
  const plan::Step step{.preamble = "echo first",
                        .env = {{"odd.name", "x"}},
                        .before = {{"sh", "-c", "exit 4"}},
                        .argv = {"echo", "never"}};
  const Outcome done = Workspace().run({"bash"}, launch::step_script({}, step));
  EXPECT_EQ(done.status, 4);
  EXPECT_EQ(done.out, "first\n");
}

}  // namespace srtctl::test
