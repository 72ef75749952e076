// What a recipe's `telemetry` and `observability` become in its plan.

#include "srtctl/plan/plan.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

class TelemetryRecipe : public Test {
 protected:
  Outcome compile(const std::string& command, std::string_view block) const {
    space.write("recipe.yaml", std::string(R"(
schema: 2
name: t
model: {path: "hf:org/model", container: image, precision: fp8}
resources: {gpu_type: h100, gpus_per_node: 2}
engine: sglang
dynamo: {install: false}
frontend: {type: dynamo, enable_multiple_frontends: false}
roles: {agg: {nodes: 2, workers: 2, args: {tp-size: 2}}}
benchmark: {type: sa-bench, isl: 8, osl: 8, concurrencies: [2]}
)") += block);
    return space.srtctl(command == "plan" ? Words{"plan", "-f", "recipe.yaml", "--json"}
                                          : Words{command, "recipe.yaml"});
  }

  plan::Plan plan_of(std::string_view block) const {
    Json printed = compile("plan", block).json().items().at(0);
    for (Json& step : printed.edit_members()["steps"].edit_items()) {
      const Json::Object members = step.members();
      for (const auto& [key, value] : members) {
        if (value.is_null()) step.edit_members().erase(key);  // `plan` prints an empty text as null.
      }
    }
    return must(plan::plan_from_json(printed));
  }

  std::string findings_of(std::string_view block) const {
    const Outcome outcome = compile("validate", block);
    return outcome.out + outcome.err;
  }

  std::string findings_of_command(std::string_view command) const {
    return findings_of(fmt::format(
        "telemetry: {{enabled: true, dcgm_exporter: {{container_image: e, port: 9401, command: '{}'}}}}", command));
  }

  Workspace space;
};

TEST_F(TelemetryRecipe, TheBuiltInExporterServesWhereNoneIsNamed) {
  const plan::Plan plan = plan_of("telemetry: {enabled: true}");

  const plan::Step& step = *plan.find_step(plan.telemetry.value().gpu.value().steps.at(0));
  EXPECT_EQ(step.image, "");
  EXPECT_THAT(step.argv, ElementsAre(EndsWith("/runtime/bin/srtctl"), "exporter", "gpu", "--port", "9401"));
  EXPECT_THAT(step.nodes, SizeIs(2));
  EXPECT_EQ(plan.telemetry->mapping.power_scope, "gpu_device_board_as_reported_by_nvml");

  space.write("srtslurm.yaml", "default_gpu_exporter: {container_image: site-exporter, port: 19401}");
  EXPECT_EQ(plan_of("telemetry: {enabled: true}").telemetry->gpu->port, 19401);
}

TEST_F(TelemetryRecipe, ACustomExporterBringsItsOwnNames) {
  const plan::Plan plan = plan_of(
      "telemetry: {enabled: true, dcgm_exporter: {kind: custom, container_image: amd, port: 5000, command: run,"
      " gpu_labels: {index: gpu_id, identity: serial}, gpu_metrics: {power: {metric: watts}}}}");

  EXPECT_THAT(plan.telemetry->mapping,
              FieldsAre("gpu_id", "serial", IsEmpty(), "watts", Not(HasSubstr("dcgm")), "", "", ""));
}

TEST_F(TelemetryRecipe, OneExporterServesBothWaysToAskForCpuPower) {
  const plan::Plan plan =
      plan_of("telemetry: {enabled: true, cpu_power_exporter: {port: 9500}, cpu_power: {enabled: true, source: acpi}}");

  EXPECT_FALSE(plan.telemetry->gpu);
  EXPECT_EQ(plan.telemetry->cpu_log.value().interval_s, Seconds(0.1));
  EXPECT_THAT(plan.find_step("cpu-exporter")->argv,
              ElementsAre(_, "exporter", "cpu", "--port", "9500", "--source", "acpi"));
  EXPECT_THAT(findings_of("telemetry: {enabled: true, cpu_power: {required: true}}"), HasSubstr("but is not enabled"));
  EXPECT_THAT(findings_of("telemetry: {enabled: true, cpu_power: {enabled: true, storage_subdir: ./power/}}"),
              HasSubstr("must lie outside"));
}

TEST_F(TelemetryRecipe, EngineMetricsNeedNoPower) {
  const plan::Plan plan = plan_of("observability: {enabled: true}");

  EXPECT_FALSE(plan.telemetry.value().measures_power());
  EXPECT_THAT(plan.telemetry->engine_metrics.value().pages, SizeIs(3));
  EXPECT_FALSE(plan.find_step("benchmark")->env.contains("SRT_MEASUREMENT_WINDOW_DIR"));
  EXPECT_FALSE(plan_of("").telemetry);
}

TEST_F(TelemetryRecipe, AnExporterCommandIsLinted) {
  const std::string good = "dcgm-exporter -c 100 --address=:{port} -f /configs/counters.csv";
  const std::string power = "# field, type, help\r\n\r\nDCGM_FI_DEV_POWER_USAGE , gauge,\"Watts, of the board\"\r\n";
  const std::tuple<std::string, std::string, std::string> cases[] = {
      {"dcgm-exporter -c 100 -a :{port}", power, "warning[exporter-profiling]"},
      {good, power + "DCGM_FI_PROF_SM_ACTIVE, gauge, x", "warning[exporter-profiling]"},
      {good, "DCGM_FI_DEV_POWER_USAGE, counter, x", "does not list DCGM_FI_DEV_POWER_USAGE as a gauge"},
      {good, power + "DCGM_FI_DEV_GPU_TEMP; gauge; x", "line 4 does not have three cells"},
      {"dcgm-exporter -a :{port} -f /configs/counters.csv", power, "error[exporter-interval]"},
      {good + " --collect-interval=2000", power, "warning[exporter-interval]"},
      {good + " -o", power, "error[exporter-namespace]"},
      {good + " -a :9400", power, "error[exporter-port]"},
  };
  for (const auto& [command, counters, finding] : cases) {
    space.write("configs/counters.csv", counters);
    EXPECT_THAT(findings_of_command(command), HasSubstr(finding)) << command;
  }
  for (const std::string& command :
       {good, std::string(), std::string("bash start.sh"),
        std::string("env DCGM_EXPORTER_INTERVAL=100 /bin/dcgm-exporter -a :9401 -f /configs/counters.csv")}) {
    EXPECT_THAT(findings_of_command(command), Not(HasSubstr("[exporter-"))) << command;
  }
}

TEST_F(TelemetryRecipe, AProfileWithoutCommandsIsLeftToSlurm) {
  space.write("srtslurm.yaml", "gpu_profiles: {steady: {sm_clock_mhz: 1500}, capped: {power_limit_w: 700}}");

  const plan::Plan plan = plan_of("telemetry: {gpu_profile: steady}");

  EXPECT_EQ(plan.find_step("agg-0")->srun_options.get("gpu-freq"), "1500,memory=high");
  EXPECT_EQ(plan.find_step("gpu-profile-applied")->srun_options.get("gpu-freq"), "1500,memory=high");
  EXPECT_THAT(plan.find_step("benchmark")->after, Contains("gpu-profile-serving"));
  EXPECT_THAT(findings_of("telemetry: {gpu_profile: capped}"), HasSubstr("has no `apply`"));
  EXPECT_THAT(findings_of("telemetry: {gpu_profile: turbo}"), HasSubstr("it has steady, capped"));
}

}  // namespace srtctl::test
