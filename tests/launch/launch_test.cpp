#include "srtctl/launch/host_list.hpp"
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
            "--container-image=registry#image --no-container-entrypoint --no-container-mount-home --job-name=decode-0 "
            "--output=/100%%/7/logs/d.out --open-mode=append --error=all bash /srtctl/steps/decode-0.sh");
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
