#include "tests/ci/example_project.hpp"

namespace srtctl::test {

constexpr const char* kMaster = "recipes/matrix/master.yaml";
constexpr const char* kDisagg = "recipes/matrix/multi-node/qwen3-8b/disagg.yaml";
constexpr const char* kSingle = "recipes/matrix/single-node/qwen3-8b/sglang.yaml";
const std::string kDisaggKey = "qwen3-8b-bf16-gb200-dynamo-sglang";

class Ci : public ExampleProject {
 protected:
  Json affected() const { return ci({"--json"}).json()["affected"]; }
};

TEST_F(Ci, OurOwnChangelogCoversOurOwnMatrix) {
  repository_.git({"commit", "--quiet", "--allow-empty", "--message", "start"});
  const Outcome done = ci({"--strict"});
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(done.out, AllOf(HasSubstr("2 config keys affected"), HasSubstr("5 jobs, 30 GPUs"),
                              HasSubstr("saves 1 of 5 model loads")));
}

TEST_F(Ci, CommentsOrderAndNamesAffectNothing) {
  repository_.branch_off();
  space_.edit(kDisagg, "  engine: sglang", "  # A remark.\n  engine: 'sglang'");
  space_.edit(kDisagg, "qwen3-8b-1p2d", "renamed");
  space_.edit(kSingle, "context-length: 4096\n        disable-radix-cache: true",
              "disable-radix-cache: true\n        context-length: 4096");
  space_.edit(kMaster, "conc-start: 4, conc-end: 8", "conc-list: [4, 8]");
  space_.write("notes.txt", "unrelated\n");
  const Outcome done = ci({"--strict"});
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(done.out, HasSubstr("2 recipes changed, 0 config keys affected"));
}

TEST_F(Ci, AChangedSecretIsNamedAndNotShown) {
  repository_.branch_off();
  space_.edit(kDisagg, "  engine: sglang",
              "  engine: sglang\n  environment: {HF_TOKEN: hf_secret1, INDEX: 'https://me:secret2@pip.example'}");
  for (const char* format : {"text", "json", "github", "markdown"}) {
    const Outcome done = ci({"--format", format});
    EXPECT_THAT(done.out + done.err, AllOf(HasSubstr("REDACTED"), Not(ContainsRegex("secret[12]")))) << format;
  }
}

TEST_F(Ci, AChangedLaunchNeedsAnEntryAndAddWritesIt) {
  repository_.branch_off();
  space_.edit(kDisagg, "max-running-requests: 1024", "max-running-requests: 2048");
  const Outcome refused = ci();
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.out, AllOf(HasSubstr("decode: --max-running-requests 1024 -> 2048"),
                                 HasSubstr("- config-keys:\n    - " + kDisaggKey + "\n")));

  ASSERT_EQ(space_.srtctl({"changelog", "add", "--from-diff", "main"}).status, 0);
  const Json report = ci({"--json"}).json();
  EXPECT_EQ(report["passed"], true);
  EXPECT_EQ(report["sweep"], Json(Json::Object{{"jobs", 2}, {"gpus", 20}}));
  EXPECT_THAT(space_.srtctl({"changelog", "add", "--from-diff", "main"}).err, HasSubstr("an entry already"));
}

TEST_F(Ci, AChangedEvalCommandOrScriptAffectsTheRowsThatCanHaveAnEval) {
  const std::string master = space_.read(kMaster);
  space_.write(kMaster, replace_all(master, "isl: 1024", "isl: 8192"));
  space_.write(kDisagg, replace_all(replace_all(space_.read(kDisagg), "isl: 1024", "isl: 8192"), "context-length: 4096",
                                    "context-length: 16384"));
  space_.edit(kDisagg, "  engine: sglang", "  engine: sglang\n  post_eval: {command: [bash, /configs/eval.sh, gsm8k]}");
  space_.write("recipes/matrix/multi-node/configs/eval.sh", "run-eval --shots 5\n");
  repository_.branch_off();
  ASSERT_THAT(affected().items(), IsEmpty());

  space_.write("recipes/matrix/multi-node/configs/eval.sh", "run-eval --shots 8\n");
  EXPECT_THAT(ci().out, AllOf(HasSubstr("1 config key affected"), HasSubstr("configs/eval.sh has changed")));
  space_.write("recipes/matrix/multi-node/configs/eval.sh", "run-eval --shots 5\n");
  space_.edit(kDisagg, "gsm8k", "gpqa");
  EXPECT_THAT(ci().out, AllOf(HasSubstr("1 config key affected"), HasSubstr("gpqa")));
}

TEST_F(Ci, AVariantThatNoRowSelectsAffectsNothing) {
  space_.write(kDisagg, space_.read(kDisagg) + "override_spare: {environment: {A: '1'}}\n");
  repository_.branch_off();
  space_.edit(kDisagg, "A: '1'", "A: '2'");
  EXPECT_EQ(affected(), Json(Words{}));
  space_.edit(kDisagg, "00:45:00", "00:50:00");
  EXPECT_EQ(affected(), Json(Words{kDisaggKey}));
}

TEST_F(Ci, OneCounterFileAffectsTwentyKeys) {
  const Path counters = "recipes/matrix/multi-node/configs/counters.csv";
  space_.write(counters, "DCGM_FI_DEV_POWER_USAGE, gauge, Power.\n");
  space_.edit(kDisagg, "    collect_interval_ms: 250\n",
              "    dcgm_exporter:\n      container_image: exporter:1\n      port: 9401\n"
              "      command: dcgm-exporter -c 100 -a :{port} -f /configs/counters.csv\n");
  std::string master = space_.read(kMaster);
  const std::string entry = master.substr(master.find(kDisaggKey));
  for (int i = 1; i < 20; ++i) master += fmt::format("copy{}-{}", i, entry);
  space_.write(kMaster, master);
  repository_.branch_off();

  space_.write(counters, "#A remark\n" + space_.read(counters));
  EXPECT_EQ(affected(), Json(Words{}));
  space_.write(counters, space_.read(counters) + "DCGM_FI_DEV_GPU_UTIL, gauge, Use.\n");
  EXPECT_EQ(affected().items().size(), 20);
  EXPECT_THAT(ci().out, HasSubstr("configs/counters.csv has changed"));
}

TEST_F(Ci, AScriptThatASetupScriptCallsCounts) {
  space_.write("recipes/matrix/multi-node/configs/setup.sh", "python3 /configs/patches/fix.py\n");
  const Path patch = space_.write("recipes/matrix/multi-node/configs/patches/fix.py", "print(1)\n");
  space_.edit(kDisagg, "  engine: sglang", "  setup_script: setup.sh\n  engine: sglang");
  repository_.branch_off();
  space_.edit(patch, "1", "2");
  EXPECT_EQ(affected(), Json(Words{kDisaggKey}));
}

TEST_F(Ci, ASharedBlockAffectsTheFragmentsAboveIt) {
  std::string fragment = space_.read(kSingle);
  for (const auto& [from, to] : {std::pair{"  model:", "  resources:"}, {"  benchmark:", "zip_override"}})
    fragment.erase(fragment.find(from), fragment.find(to) - fragment.find(from));
  space_.write(kSingle, fragment);
  const Path block = space_.write("configs/srt-recipes/fixed-sequence-single.yaml",
                                  "benchmark: {type: sa-bench, num_prompts_mult: 4}\n");
  repository_.branch_off();
  space_.edit(block, "4", "5");
  EXPECT_THAT(ci().out, HasSubstr("num_prompts_mult 4 -> 5"));
  EXPECT_EQ(affected(), Json(Words{"qwen3-8b-bf16-gb200-sglang"}));
}

TEST_F(Ci, DroppedPointsAndLabelsNeedNoRun) {
  repository_.branch_off();
  space_.edit(kMaster, "conc-start: 4, conc-end: 8", "conc-list: [4]");
  space_.edit(kMaster, "kv-p2p-transfer: nixl", "kv-p2p-transfer: other");
  const Outcome done = ci();
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(done.out, AllOf(HasSubstr("1k1k tp4: drops concurrency 8"), HasSubstr("kv-p2p-transfer nixl -> other")));

  const Outcome diff = space_.srtctl({"matrix", "diff", "--base", "main", "--json", "--exit-code"});
  EXPECT_EQ(diff.status, 1);
  EXPECT_EQ(diff.json()["rows_added"], 2);
  EXPECT_EQ(diff.json()["rows_removed"], 3);
}

TEST_F(Ci, RowsAreCheckedAgainstTheirRecipes) {
  // With telemetry, the recipe would take the row's concurrencies.
  space_.edit(kDisagg, "enabled: true", "enabled: false");
  repository_.branch_off();
  space_.edit(kMaster, "conc-list: [32]", "conc-list: [64]");
  space_.edit(kMaster, "num-worker: 2", "num-worker: 3");
  space_.edit(kMaster, "sglang:v0.5.12", "sglang:v0.6");
  ASSERT_EQ(space_.srtctl({"changelog", "add", "--from-diff", "main"}).status, 0);
  const Outcome warned = ci();
  EXPECT_EQ(warned.status, 0);
  EXPECT_THAT(warned.out, AllOf(HasSubstr("the concurrency is 64 in the row, but 32 in its recipe"),
                                HasSubstr("the number of decode GPUs is 12 in the row, but 8"),
                                HasSubstr("the image is lmsysorg/sglang:v0.6 in the row")));
  EXPECT_EQ(ci({"--strict"}).status, 1);
}

TEST_F(Ci, OnlyNewFaultsFail) {
  space_.edit(kSingle, "tensor-parallel-size: [2, 4]", "tensor-parallel-size: [2, 8]");
  space_.write(kMaster, space_.read(kMaster) + "broken: {image: 1}\n");
  space_.write("changelog/perf-changelog.yaml", "#\tA tab.\n" + space_.read("changelog/perf-changelog.yaml"));
  repository_.branch_off();
  space_.write(kSingle, "# Every line moves.\n" + space_.read(kSingle));
  space_.edit(kDisagg, "1024\n  benchmark", "2048\n  benchmark");
  space_.write("changelog/perf-changelog.yaml",
               space_.read("changelog/perf-changelog.yaml") +
                   "\n- config-keys: ['*-dynamo-*']\n  description: [x]\n  pr-link: XXX\n");
  EXPECT_EQ(ci().status, 0) << ci();
  EXPECT_THAT(ci({"--all"}).out, AllOf(HasSubstr("too-few-gpus"), HasSubstr("`broken`"), HasSubstr("a tab")));

  space_.edit(kDisagg, "context-length: 4096", "context-length: 512");
  const Outcome refused = ci();
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.out, AllOf(HasSubstr("context-too-short"), Not(HasSubstr("too-few-gpus"))));
}

TEST_F(Ci, ARecipeInAFurtherRootIsCompared) {
  must(make_directories(space_.path("elsewhere/recipes/matrix")));
  std::filesystem::rename(space_.path("recipes/matrix/multi-node"), space_.path("elsewhere/recipes/matrix/multi-node"));
  repository_.branch_off();
  space_.edit(Path("elsewhere") / kDisagg, "max-running-requests: 1024", "max-running-requests: 8");
  EXPECT_THAT(ci({"--recipe-root", "elsewhere"}).out, HasSubstr("--max-running-requests 1024 -> 8"));
}

TEST_F(Ci, DeletingARecipeThatARowNamesFails) {
  repository_.branch_off();
  std::filesystem::remove(space_.path(kDisagg));
  EXPECT_THAT(ci().out, HasSubstr("error[missing-recipe]"));
}

TEST_F(Ci, MovingTheProjectIntoItsOwnFolderAffectsNothing) {
  repository_.branch_off();
  must(make_directories(space_.path("inferencex-e2e")));
  repository_.git({"mv", ".srtctl.yaml", "recipes", "changelog", "inferencex-e2e"});
  EXPECT_THAT(ci({"--strict"}).out, HasSubstr("passed: 0 errors, 0 warnings; 2 recipes changed, 0 config keys"));
  EXPECT_THAT(space_.run({"env", "-C", "inferencex-e2e", srtctl_program(), "ci", "--base", "main"}).out,
              HasSubstr("passed"));
  ASSERT_EQ(space_.srtctl({"changelog", "add", "--config-keys", "qwen*", "--description", "x"}).status, 0);
  repository_.commit();
  EXPECT_THAT(space_.srtctl({"changelog", "check", "--base-ref", "main", "--head-ref", "pr"}).out,
              HasSubstr("1 new entry"));
}

TEST_F(Ci, InGitHubActionsItAnnotatesAndWritesTheSummary) {
  repository_.branch_off();
  space_.edit(kDisagg, "max-running-requests: 1024", "max-running-requests: '```'");
  space_.environment.update({{"GITHUB_ACTIONS", "true"}, {"GITHUB_STEP_SUMMARY", space_.path(".git/summary")}});
  EXPECT_THAT(ci().out, StartsWith("::error file=recipes/matrix/master.yaml,line="));
  EXPECT_THAT(space_.read(".git/summary"),
              AllOf(StartsWith("## srtctl ci failed"), HasSubstr("````yaml\n- config-keys:")));
}

TEST_F(Ci, AShallowCloneIsToldHowToFetchTheBase) {
  repository_.branch_off();
  repository_.commit();
  repository_.git({"clone", "--quiet", "--depth", "1", "--branch", "pr", "file://" + space_.root().native(), "clone"});
  const Words in_clone = {"env", "-C", "clone", srtctl_program(), "ci", "--base", "origin/main"};
  const Outcome refused = space_.run(in_clone);
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("fetch-depth: 0"));
  const std::string advice(split(refused.err, '`').at(3));
  ASSERT_EQ(space_.run({"env", "-C", "clone", "sh", "-c", advice}).status, 0) << advice;
  EXPECT_EQ(space_.run(in_clone).status, 0);
}

TEST_F(Ci, WithoutAMatrixNothingPasses) {
  std::filesystem::remove(space_.path(".srtctl.yaml"));
  repository_.branch_off();
  EXPECT_EQ(ci().status, 1);
}

}  // namespace srtctl::test
