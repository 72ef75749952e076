// What the cluster file, the environment and the switches do to a plan.

#include "srtctl/compile/allocation.hpp"
#include "tests/compile/compiling.hpp"

namespace srtctl::test {
namespace {

cluster::Cluster cluster_from(const std::string& text) {
  Diagnostics diagnostics;
  const cluster::Cluster cluster =
      cluster::read_cluster(yaml::parse({"c.yaml", text}, diagnostics).value().root, diagnostics);
  EXPECT_EQ(render_text(diagnostics), "");
  return cluster;
}

Words mount_texts(const plan::Step& step) {
  Words texts;
  for (const plan::Mount& mount : step.mounts) texts.push_back(mount.to_text());
  return texts;
}

}  // namespace

TEST(Settings, TheClusterFillsOnlyWhatTheRecipeLeavesOut) {
  const cluster::Cluster cluster = cluster_from(R"(
default_account: team
default_time_limit: 90
gpus_per_node: 8
use_segment_sbatch_directive: false
default_sbatch_directives: {mem: "0", qos: low}
default_health_check: {max_attempts: 5, interval_seconds: 2}
no_progress_timeout_seconds: 7
)");
  const plan::Plan plan =
      planned(compiled(example("sglang-single"), {"slurm", "resources.gpus_per_node", "sbatch_directives.qos=high"},
                       {.cluster = cluster,
                        .environment = {{"SLURM_ACCOUNT", "mine"}, {"SLURM_PARTITION", "p"}, {"RUNNER_NAME", "ci"}}}));
  EXPECT_THAT(std::vector(plan.sbatch.at(0).begin(), plan.sbatch.at(0).end()),
              IsSupersetOf({Pair("account", "team"), Pair("partition", "p"), Pair("job-name", "ci"),
                            Pair("gpus-per-node", "8"), Pair("mem", "0"), Pair("qos", "high")}));
  EXPECT_FALSE(plan.sbatch.at(0).contains("segment"));
  EXPECT_EQ(plan.time_limit_s, Seconds(5400));
  EXPECT_EQ(plan.health.timeout_s, Seconds(10));
  EXPECT_EQ(plan.health.no_progress_timeout_s, Seconds(7));
  EXPECT_EQ(planned(compiled(example("sglang-single"), {"health_check.max_attempts=3"}, {.cluster = cluster}))
                .health.timeout_s,
            Seconds(30));
  EXPECT_EQ(planned(compiled(example("schema-1"), {}, {.cluster = cluster})).gpus_per_node, 4);
}

TEST(Settings, AliasesBecomePathsThatMustExist) {
  const cluster::Cluster cluster = cluster_from(R"(
model_paths: {"hf:Qwen/Qwen3-8B": /raid/qwen}
containers: {"lmsysorg/sglang:latest": ./images/sglang.sqsh}
compute_only_paths: [/raid]
default_mounts: {$HOME/cache/: /cache}
)");
  const plan::Plan plan = planned(
      compiled(example("sglang-single"),
               {"environment.image=lmsysorg/sglang:latest", "extra_mount=['tmpfs:/dev/shm', '~/data:/data/:ro']"},
               {.cluster = cluster, .environment = {{"HOME", "/home/ada"}}}));
  const plan::Step& worker = step_of(plan, "agg-0");
  EXPECT_EQ(worker.image, "/site/images/sglang.sqsh");
  EXPECT_EQ(worker.env.get("image"), "lmsysorg/sglang:latest");
  EXPECT_THAT(mount_texts(worker), IsSupersetOf({"/raid/qwen:/model", "/home/ada/cache:/cache", "tmpfs:/dev/shm",
                                                 "/home/ada/data:/data:ro"}));
  Words required;
  for (const plan::RequiredPath& path : plan.required_paths)
    required.push_back(path.path + (path.compute_only ? " on nodes" : ""));
  EXPECT_THAT(required,
              ElementsAre("/raid/qwen on nodes", "/site/images/sglang.sqsh", "/home/ada/cache", "/home/ada/data"));
}

TEST(Settings, OnAmdTheOnlyMaskIsTheClusters) {
  const plan::Plan plan = planned(
      compiled(example("sglang-smg"), {}, {.cluster = cluster_from("visible_devices_env: ROCR_VISIBLE_DEVICES")}));
  EXPECT_EQ(step_of(plan, "agg-1").env.get("ROCR_VISIBLE_DEVICES"), "2,3");
  EXPECT_FALSE(step_of(plan, "agg-1").env.contains("CUDA_VISIBLE_DEVICES"));
}

TEST(Settings, ServeOnlyHasNoClientAndTheSetupScriptCanBeReplaced) {
  const plan::Plan plan =
      planned(compiled(example("sglang-single"), {"setup_script=a.sh"}, {.setup_script = "b.sh", .serve_only = true}));
  EXPECT_EQ(plan.find_step("benchmark"), nullptr);
  EXPECT_EQ(plan.benchmarks.at(0).type, "manual");
  EXPECT_THAT(step_of(plan, "agg-0").before, ElementsAre(Contains("b.sh")));
}

TEST(Settings, TheKeptYamlHasTheEditsButNotTheAliases) {
  const compile::Compilation compilation =
      compiled(example("overrides"), {"benchmark.isl=64"},
               {.cluster = cluster_from("model_paths: {'hf:Qwen/Qwen3-8B': /m}"), .keep_yaml = true});
  EXPECT_THAT(compilation.source_yaml, AllOf(StartsWith("# Variants"), HasSubstr("isl: [64]")));
  EXPECT_THAT(compilation.variants.at(0).resolved_yaml,
              AllOf(HasSubstr("isl: 64"), HasSubstr("hf:Qwen/Qwen3-8B"), HasSubstr("enforce-eager")));
}

TEST(Settings, ReadsEachFormOfTimeLimit) {
  for (const auto& [text, seconds] : OrderedMap<double>{{"90", 5400},
                                                        {"1:30", 90},
                                                        {"4:00:00", 14400},
                                                        {"1-2", 93600},
                                                        {"1-0:1", 86460},
                                                        {"1-0:0:5", 86405},
                                                        {"UNLIMITED", 0}}) {
    EXPECT_EQ(compile::parse_time_limit(text), Seconds(seconds)) << text;
  }
  for (const char* wrong : {"", "1h", "1:2:3:4", "1-", "-5"})
    EXPECT_EQ(compile::parse_time_limit(wrong), std::nullopt) << wrong;
}

TEST(Settings, TrtLlmsSidecarIsToldTheModelAndServesItUnderThatName) {
  const plan::Plan plan = planned(compiled(example("trtllm-serve-single"),
                                           {"frontend.type=dynamo", "dynamo.sidecar=true", "dynamo.install=false"}));
  EXPECT_THAT(join(step_of(plan, "agg-0").argv, " "), HasSubstr("--model-path " + plan.served_model));
}

}  // namespace srtctl::test
