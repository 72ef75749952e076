// Tests that a step's set-up, such as its preamble and installs, is done before its command starts. The jobs run on
// real Slurm, without --simulate.

#include "tests/support/container_job.hpp"

#include "srtctl/plan/plan.hpp"
#include "tests/support/jobs.hpp"

namespace srtctl::test {
namespace {

constexpr std::string_view kPreparedRecipe = R"(
schema: 2
name: prepared
model: {path: weights, container: image, precision: fp8}
resources: {gpu_type: h100}
dynamo: {source: {pypi: 1.2.3}, request_plane: nats}
frontend: {enable_multiple_frontends: false}
setup_script: setup.sh
roles:
  prefill: {nodes: 1, workers: 1, args: {tp-size: 4}}
  decode: {nodes: 1, workers: 1, args: {tp-size: 4}, env: {ROLE: decode}}
benchmark: {type: custom, command: 'echo "measured at $SRT_FRONTEND_HOST"'}
)";

class PreparedJob : public LabTest {
 protected:
  void prepare() override {
    Lab& lab = lab_.emplace(2);
    job_ = {{lab.path("outputs/1")}};
    lab.write("recipe.yaml", kPreparedRecipe);
    lab.write("weights/config.json", "{}");
    lab.append_to("srtslurm.yaml", "default_bash_preamble: export FROM_PREAMBLE=1\n");
    lab.write("configs/setup.sh", "echo \"set up ${ROLE-} with preamble=$FROM_PREAMBLE\"\n");
    install_stand_in_dynamo(lab);
    // This python3 comes before the image's own in PATH. Its pip installs nothing, and prints its arguments.
    lab.add_to_image("/usr/local/bin/python3",
                     "#!/bin/sh\n[ \"$2\" = pip ] && echo \"stand-in: $*\" && exit\nexec /usr/bin/python3 \"$@\"\n");
  }

  Outcome apply(const Words& edits = {}) {
    return lab_->srtctl(with_edits({"apply", "-f", "recipe.yaml", "--wait"}, edits));
  }

  const Path kPackages = "/usr/lib/python3/dist-packages";
  std::optional<Lab> lab_;
  JobFiles job_;
};

}  // namespace

TEST_F(PreparedJob, HostCommandsStagingServicesSetupAndInstallAllComeFirst) {
  const Outcome done = apply(
      {"model.stage_dir=/dev/shm/models",
       "host_setup.commands=['echo first on $(hostname)  # a comment', 'touch "
       "$SRTCTL_OUTPUT_DIR/logs/ready-$(hostname)']",
       R"(services=[{name: files, start: before_workers, placement: {node: decode}, critical: true, preamble: 'ls /logs/ready-{node}',
                                  command: [python3, -m, http.server, '8090', --bind, '{node_ip}'], readiness: {http: {port: 8090, path: /}}}])"});
  ASSERT_EQ(done.status, 0) << done;
  EXPECT_THAT(job_.log("host_setup_node02.out"), HasSubstr("first on node02"));
  EXPECT_THAT(job_.log("service_files.out"), HasSubstr("/logs/ready-node02"));
  for (const char* node : {"node01", "node02"})
    EXPECT_EQ(lab_->on_node(node, {"cat", "/dev/shm/models/weights/config.json"}).out, "{}");
  EXPECT_THAT(job_.log("node02_decode_w0.out"),
              ContainsRegex("set up decode with preamble=1\nstand-in: -m pip install .*ai-dynamo==1.2.3\n"));
  EXPECT_THAT(job_.log("node01_frontend_0.out"), HasSubstr("ai-dynamo==1.2.3"));
  EXPECT_THAT(job_.log("benchmark.out"), HasSubstr("measured at 10.77.0.1"));
}

TEST_F(PreparedJob, AHubModelIsFetchedOnceAndAFailingSetupScriptEndsTheJob) {
  lab_->add_to_image(
      kPackages / "huggingface_hub.py",
      "import os\ndef snapshot_download(name):\n    print('fetched', name, 'into', os.environ['HF_HOME'])\n");
  lab_->write("configs/setup.sh", "cat /logs/model_download.out\nexit 9\n");
  EXPECT_EQ(apply({"model.path=hf:org/model", "roles.decode.env.HF_HOME=/configs/hub"}).status, 1);
  const record::Cause cause = job_.cause();
  EXPECT_THAT(cause.summary, HasSubstr("status 9"));
  const plan::Plan plan = must(plan::read_plan(job_.plan()));
  EXPECT_THAT(job_.log(plan.find_step(cause.step)->log),
              AllOf(HasSubstr("fetched org/model into /configs/hub"), Not(HasSubstr("stand-in"))));
}

TEST_F(PreparedJob, AFailedHostCommandStopsItsListAndTheJob) {
  EXPECT_EQ(apply({"host_setup.commands=['false', 'echo went on']"}).status, 1);
  EXPECT_EQ(job_.cause().step, "host-setup");
  EXPECT_THAT(job_.log("host_setup_node01.out"), Not(HasSubstr("went on")));
  EXPECT_FALSE(path_exists(job_.logs() / "node01_prefill_w0.out"));
}

}  // namespace srtctl::test
