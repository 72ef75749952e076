// Whole jobs on Slurm without --simulate, in which srtctl's own exporter, probe and profile steps meet stand-in
// drivers.

#include "tests/stand_ins/stand_ins.hpp"
#include "tests/support/container_job.hpp"
#include "tests/support/jobs.hpp"

namespace srtctl::test {

class JobWithDrivers : public LabTest {
 protected:
  void prepare() override {
    Lab& space = lab.emplace(2);
    install_stand_in_drivers(space);
    install_stand_in_dynamo(space);
    for (const Path node : {"node01", "node02"}) space.write("gpus" / node / "1.limit", "1000000");
    space.write("weights/config.json", "{}");
    space.write("recipe.yaml", R"(
schema: 2
name: drivers
model: {path: weights, container: image, precision: fp8}
resources: {gpu_type: h100, gpus_per_node: 2}
engine: sglang
dynamo: {install: false, request_plane: nats}
frontend: {type: dynamo, enable_multiple_frontends: false}
roles:
  prefill: {nodes: 1, workers: 1, args: {tp-size: 2}}
  decode: {nodes: 1, workers: 1, args: {tp-size: 2}}
benchmark: {type: sa-bench, isl: 32, osl: 8, concurrencies: [2], prompt_mode: ids, vocab_size: 1000, use_chat_template: false}
telemetry: {enabled: true, required: true, gpu_profile: capped, startup_probe: true}
)");
  }

  Outcome run_with_profile_that_caps(std::string_view gpus) const {
    lab->append_to("srtslurm.yaml", fmt::format(R"(
gpu_profiles:
  capped:
    power_limit_w: 700
    apply: ['cd "$STAND_IN_GPUS/$SLURMD_NODENAME" && for gpu in {}; do echo "$SRTCTL_POWER_LIMIT_W"000 > $gpu.limit; done']
    restore: ['rm "$STAND_IN_GPUS/$SLURMD_NODENAME"/*.limit']
)",
                                                gpus));
    return lab->srtctl({"apply", "-f", "recipe.yaml", "--wait"});
  }

  JobFiles job() const { return only_job(lab->path("outputs")); }
  Json limit_at(const std::string& moment) const {
    return must(parse_json(job().log("gpu_profile/node01." + moment + ".json")))["gpus"].items().at(0)["power_limit_w"];
  }

  std::optional<Lab> lab;
};

TEST_F(JobWithDrivers, AppliesAProfileProbesMeasuresAndRestores) {
  lab->environment["STAND_IN_SLOW_GPU"] = "1";

  const Outcome done = run_with_profile_that_caps("0 1");

  ASSERT_EQ(done.status, 0) << done;
  const record::Point point = job().read_verdict().points.at(0);
  EXPECT_THAT(point.gpu_watts, Optional(DoubleNear(1602, 1e-6)));
  EXPECT_THAT(point.notes, Contains(StartsWith("in the start-up probe, node01 GPU 1 took 40.00 ms")));
  EXPECT_EQ(limit_at("before"), Json(1000.0));
  EXPECT_EQ(limit_at("serving"), Json(700.0));
  EXPECT_EQ(limit_at("restored"), Json(1000.0));
  EXPECT_THAT(lab->srtctl({"power", "audit", job().bundle()}), FieldsAre(0, HasSubstr("1602.0"), ""));
}

TEST_F(JobWithDrivers, AProfileThatDoesNotTakeEndsTheJobBeforeTheEnginesLoad) {
  const Outcome done = run_with_profile_that_caps("0");

  EXPECT_THAT(job().cause().evidence, EndsWith("GPU 1 has a power limit of 1000 W, not 700 W")) << done;
  EXPECT_THAT(job().own_log(), Not(HasSubstr("starting decode-0")));
  EXPECT_EQ(limit_at("restored"), Json(1000.0));
}

}  // namespace srtctl::test
