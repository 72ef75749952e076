#include "tests/compile/compiling.hpp"

namespace srtctl::test {
namespace {

compile::Settings without_containers(compile::Purpose purpose = compile::Purpose::inspect) {
  return {.cluster = {.container_runtime = "none"}, .purpose = purpose};
}

}  // namespace

TEST(WithoutContainers, NoExampleKeepsAnImageOrAContainersPath) {
  for (const Path& file : list_folder(source_root() / "recipes/examples")) {
    if (file.extension() != ".yaml") continue;
    plan::Plan plan = planned(compiled(must(read_file(file)), {}, without_containers()));
    for (plan::Step& step : plan.steps) {
      EXPECT_EQ(step.image, "") << file;
      step.mounts.clear();
      step.params = {};  // These only repeat the recipe, and nothing runs them.
    }
    const Json stored = to_json(plan);
    EXPECT_FALSE(contains(dump_json(stored), "⟦mount⟧")) << file;
    for (const char* part : {"steps", "files", "benchmarks", "health"}) {
      const std::string text = dump_json(stored[part]);
      for (const char* path : {"\"/logs", " /logs", "=/logs", "\"/model\"", "\"/model/", "\"/configs", "\"/srtctl/"})
        EXPECT_FALSE(contains(text, path)) << file << " has " << path << " in its " << part;
    }
  }
}

TEST(WithoutContainers, AHostPathThatBeginsLikeAMountIsNotTranslatedAgain) {
  const Words edits{"model.path=/data/model", "extra_mount=['/other:/data']", "roles.agg.env.ROWS=/data/rows"};
  const plan::Plan plan = planned(compiled(example("sglang-single"), edits, without_containers()));
  EXPECT_THAT(step_of(plan, "agg-0").argv, Contains("/data/model"));
  EXPECT_EQ(step_of(plan, "agg-0").env.get("ROWS"), "/other/rows");
}

TEST(WithoutContainers, WhatTheJobChoosesAsItStartsHasItsPlaceInThePlan) {
  compile::Settings settings = without_containers();
  settings.underlying_configs = {"/upstream/configs"};
  const Words edits{
      "roles.decode.env.TABLE=/configs/table",
      "observability.enabled=true",
      "telemetry.enabled=true",
      "telemetry.dcgm_exporter.container_image=dcgm",
      "telemetry.dcgm_exporter.port=9401",
      "telemetry.dcgm_exporter.command=dcgm-exporter -c 100 -a :{port} -f /configs/dcgm-counters-noprof.csv"};
  const plan::Plan plan = planned(compiled(example("sglang-dynamo-disagg"), edits, settings));
  const auto exporter = std::ranges::find(plan.steps, "dcgm", &plan::Step::role);
  ASSERT_NE(exporter, plan.steps.end());
  EXPECT_THAT(exporter->argv.back(), EndsWith(plan.job_directory + "/runtime/counters/dcgm-counters-noprof.csv"));
  EXPECT_EQ(step_of(plan, "frontend-0").env.get("DYN_REQUEST_TRACE_FILE_PATH"),
            plan.job_directory + "/logs/dynamo-request-trace");
  EXPECT_EQ(step_of(plan, "decode-0").env.get("TABLE"), plan.job_directory + "/runtime/configs/table");
}

TEST(WithoutContainers, AListedBenchmarkKeepsItsOwnFolder) {
  const std::string recipe = example("sglang-single");
  const std::string listed =
      recipe.substr(0, recipe.find("\nbenchmark:")) +
      "\nbenchmarks: [{name: a, type: custom, command: 'ls /logs'}, {name: b, type: custom, command: 'true'}]\n";
  const plan::Plan plan = planned(compiled(listed, {}, without_containers()));
  const std::string folder = Path(plan.job_directory) / "logs" / plan.benchmarks[0].folder();
  EXPECT_EQ(step_of(plan, "benchmark.a").env.get("SRT_LOG_DIR"), folder);
  EXPECT_EQ(step_of(plan, "benchmark.a").argv.back(), "ls " + folder);
}

TEST(WithoutContainers, DynamoIsNotInstalledIntoTheUsersPython) {
  const auto findings = [](const std::string& edit) {
    return findings_of(compiled(example("mocker-dynamo"), {edit}, without_containers(compile::Purpose::launch)));
  };
  EXPECT_THAT(findings("dynamo.install=true"), Contains(StartsWith("error[bare-install]")));
  EXPECT_THAT(findings("dynamo.install=false"), Not(Contains(StartsWith("error"))));
}

}  // namespace srtctl::test
