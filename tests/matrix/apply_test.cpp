#include "srtctl/base/sha256.hpp"
#include "tests/matrix/project.hpp"
#include "tests/support/jobs.hpp"
#include "tests/support/lab.hpp"
#include "tests/support/repository.hpp"

namespace srtctl::test {

class MatrixApply : public MatrixTest {
 protected:
  void SetUp() override {
    space_.write("multi/toy/fragment.yaml",
                 "name: fragment\nresources: {gpu_type: h100}\nengine: sglang\n"
                 "frontend: {type: sglang, enable_multiple_frontends: false}\n"
                 "roles:\n  agg:\n    nodes: 1\n    env: {NICS: '@fabric.nics', SIZE: '@dram.per-gpu-gb'}\n"
                 "    args: {tp-size: 4, extra-config: '{\"bytes\": \"@dram.total-bytes\"}'}\n");
    write_matrix(
        master_entry("agent",
                     "multinode: true\nsrt-recipe-dir: toy\n" +
                         agentic_scenario("{conc-list: [8], num-nodes: 1, power: true, srt-recipe: fragment.yaml, "
                                          "kv-offloading: dram, kv-offload-backend: {name: cache}, worker: "
                                          "{tp: 4, ep: 1, dp-attn: false, additional-settings: ['NOTE=a b; $c']}}")),
        kLaterRunners +
            "    models: {entries: {Toy: {root: weights, dir: toy-v1}}}\n"
            "    slurm:\n      partition: fast\n      gres: 'gpu:{gpus}'\n"
            "      volumes: {weights: {path: /weights}, cache: {path: /cache}}\n"
            "      srt-slurm:\n        gpus-per-node-directive: false\n        fabric: {nics: [ib0, ib1]}\n"
            "        agentic-volume-mounts: {cache: /in}\n");
  }

  Outcome dry_run(const Words& more, const std::string& input = "") const {
    return space_.srtctl(matrix_dry_run(more), input);
  }
  void edit_fragment(std::string_view from, std::string_view to) { space_.edit("multi/toy/fragment.yaml", from, to); }
};

TEST_F(MatrixApply, AFragmentIsBoundToItsRowAndCluster) {
  const Outcome shown = dry_run({"agent", "--no-evals"});
  ASSERT_EQ(shown.status, 0) << shown;
  const Json plan = shown.json()["plan"];
  const Json worker = step_of(plan, "agg");
  EXPECT_EQ(worker["image"], "registry.example#serve:1");
  EXPECT_EQ(worker["env"]["NICS"], "ib0,ib1");
  EXPECT_EQ(worker["env"]["SIZE"], "191");
  EXPECT_THAT(worker["argv"].items(), Contains(Json(R"({"bytes": 766000000000})")));
  EXPECT_THAT(worker["mounts"].items(), IsSupersetOf({Json("/weights/toy-v1:/model"), Json("/cache:/in")}));
  EXPECT_EQ(plan["sbatch"]["partition"], "fast");
  EXPECT_EQ(plan["sbatch"]["gres"], "gpu:4");
  EXPECT_FALSE(plan["telemetry"].is_null());
  EXPECT_THAT(dump_json(step_of(plan, "custom")), HasSubstr("/infmax-workspace/benchmarks/srt_agentic.sh"));
}

TEST_F(MatrixApply, ThePlanCarriesTheRowsEnvironment) {
  space_.environment["RUN_EVAL"] = "true";
  const Json variables = dry_run({"agent", "--no-evals", "--runner", "lab_1"}).json()["plan"]["environment"];
  EXPECT_EQ(variables["RUN_EVAL"], "false");
  EXPECT_EQ(variables["CONC_LIST"], "8");
  EXPECT_EQ(variables["NOTE"], "a b; $c");
  const std::string whole =
      "toy_p1x4_d0x4_conc8_kvdram-cache_fp8_sglang_prefill-tp4-pp1-dcp1-pcp1-ep1-dpfalse-nw1_"
      "decode-tp4-pp1-dcp1-pcp1-ep1-dpfalse-nw0_disagg-false_spec-none_conc8_lab_1";
  EXPECT_EQ(variables["RESULT_FILENAME"], whole.substr(0, 99) + "-" + sha256(whole).substr(0, 20));
}

TEST_F(MatrixApply, AnEvalOnlyRowRunsNoBenchmark) {
  const Json plan = dry_run({"--rows", "-"}, sweep({"--evals-only"}).out).json()["plan"];
  EXPECT_EQ(plan["environment"]["EVAL_ONLY"], "true");
  EXPECT_TRUE(step_of(plan, "custom").is_null());
  EXPECT_EQ(plan["name"], "fragment-c8-eval");
}

TEST_F(MatrixApply, ARowThatSpeculatesWithoutADraftIsNoted) {
  space_.write("master.yaml", replace_all(space_.read("master.yaml"), "power: true", "spec-decoding: mtp"));
  EXPECT_THAT(dry_run({"agent", "--no-evals"}).err, HasSubstr("warning[row-acceptance]"));
}

TEST_F(MatrixApply, TheProjectsSharedBlockLiesUnderTheFragment) {
  space_.write("configs/srt-recipes/agentic-multi.yaml",
               "benchmark: {type: custom, command: own-client}\nroles: {agg: {env: {NICS: none, SHARED: kept}}}\n");
  const Json plan = dry_run({"agent", "--no-evals"}).json()["plan"];
  EXPECT_THAT(dump_json(step_of(plan, "custom")), HasSubstr("own-client"));
  EXPECT_EQ(step_of(plan, "agg")["env"]["SHARED"], "kept");
  EXPECT_EQ(step_of(plan, "agg")["env"]["NICS"], "ib0,ib1");
}

TEST_F(MatrixApply, ARowMayCountTheRanksOfOneServerAsWorkers) {
  space_.write("master.yaml", replace_all(space_.read("master.yaml"), "{tp: 4,", "{num-worker: 2, tp: 2,"));
  edit_fragment("tp-size: 4", "tp-size: 2, dp-size: 2");
  const Json resources = dry_run({"agent", "--no-evals"}).json()["plan"]["metadata"]["resources"];
  EXPECT_EQ(resources["agg_workers"], 1);
  EXPECT_EQ(resources["gpus_per_agg"], 4);
}

TEST_F(MatrixApply, BoundKeysAndUnknownReferencesAreRefused) {
  edit_fragment("name: fragment", "model: {precision: fp4}");
  edit_fragment("@fabric.nics", "@fabric.other");
  edit_fragment("'@dram.per-gpu-gb'", "'@dram.per-gpu-gb GB'");
  const Outcome refused = dry_run({"agent"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_EQ(refused.json()["status"], "error");
  EXPECT_THAT(refused.err,
              AllOf(HasSubstr("a fragment cannot set `model.precision`"), HasSubstr("no value for `@fabric.other`"),
                    HasSubstr("this `@dram` reference has no value")));
}

TEST_F(MatrixApply, ARowWithoutARecipeIsReportedAndTheRestGoOn) {
  space_.write("master.yaml",
               space_.read("master.yaml") +
                   master_entry("bare", "multinode: false\n" + fixed_scenario("{tp: 1, conc-list: [1]}")));
  const Outcome shown = dry_run({"*", "--no-evals"});
  EXPECT_EQ(shown.status, 1);
  EXPECT_THAT(shown.err, HasSubstr("`bare` (8k1k, concurrency 1) has no srt-slurm recipe"));
  EXPECT_THAT(shown.out, HasSubstr(R"("name": "fragment-c8")"));
}

TEST_F(MatrixApply, AnExternalRecipeIsFoundInARootAndGetsTheRowsImage) {
  write_matrix(
      master_entry("old", "multinode: true\n" +
                              fixed_scenario("{conc-list: [4], prefill: {num-worker: 1, tp: 8, ep: 1, dp-attn: no, "
                                             "additional-settings: [CONFIG_FILE=recipes/a.yaml]}, decode: "
                                             "{num-worker: 0, tp: 8, ep: 1, dp-attn: no}}")),
      kEarlyRunners);
  space_.write("clone/recipes/a.yaml",
               replace_all(must(read_file(source_root() / "recipes/examples/sglang-single.yaml")),
                           "lmsysorg/sglang:latest", "an-alias"));
  EXPECT_THAT(dry_run({"old"}).err, HasSubstr("--recipe-root"));
  const Outcome shown = dry_run({"old", "--recipe-root", "clone"});
  EXPECT_THAT(shown.err, HasSubstr("isl is 8192 in the row, but 1024 in its recipe"));
  EXPECT_EQ(step_of(shown.json()["plan"], "agg")["image"], "registry.example#serve:1");
  EXPECT_EQ(shown.json()["plan"]["benchmarks"].items().at(0)["concurrencies"], Json(Json::Array{4}));
}

TEST_F(MatrixApply, OtherJsonIsRefused) {
  EXPECT_THAT(dry_run({"--rows", "-"}, R"([{"image": "x"}])").err, HasSubstr("row 1 needs `model`"));
  EXPECT_THAT(dry_run({"--rows", "-"}, "{}").err, HasSubstr("this is not the JSON of"));
  EXPECT_EQ(dry_run({"--rows", "-", "--conc", "4"}, "[]").status, 2);
}

class MatrixOnSlurm : public LabTest {};

TEST_F(MatrixOnSlurm, TheExampleGoesFromTheChangelogToResults) {
  Lab lab(4);
  const Repository repository(lab);
  repository.git({"commit", "--quiet", "--allow-empty", "--message", "start"});
  repository.git({"checkout", "--quiet", "-b", "pr"});
  repository.add_example_matrix();
  repository.git({"add", ".srtctl.yaml", "recipes", "changelog"});
  repository.git({"commit", "--quiet", "--message", "add the matrix"});

  const Outcome done = lab.login(
      {"bash", "-o", "pipefail", "-c",
       R"("$0" changelog plan --base-ref main --head-ref pr | "$0" matrix apply --rows - --simulate --wait --export out)",
       srtctl_program()});
  ASSERT_EQ(done.status, 0) << done;
  Words measured;
  for (const Path& job : list_folder(lab.path("outputs"))) {
    const auto verdict = record::read_verdict(job / "verdict.json");
    if (!verdict) continue;
    const Json plan = must(read_json_file(job / "plan.json"));
    const Json& shared_by = plan["metadata"]["shared_by"];
    if (shared_by.is_null()) {
      EXPECT_THAT(plan["environment"]["RESULT_FILENAME"].text(), AllOf(StartsWith("qwen3_1k1k_bf16_"), SizeIs(120)));
    }
    for (const record::Point& point : verdict->points) {
      if (point.valid) measured.push_back(fmt::format("{}@{}", plan["name"].text(), point.concurrency));
    }
  }
  EXPECT_THAT(measured, UnorderedElementsAre("qwen3-8b-sglang-tp2-c4@4", "qwen3-8b-sglang-tp4-c4 and 1 more@4",
                                             "qwen3-8b-sglang-tp4-c4 and 1 more@8", "qwen3-8b-1p1d@4",
                                             "qwen3-8b-1p1d@16", "qwen3-8b-1p2d@32"));

  Words exported;
  for (const auto& file : std::filesystem::recursive_directory_iterator(lab.path("out"))) {
    const std::string name = file.path().filename();
    EXPECT_THAT(name, Not(StartsWith("agg_"))) << "a workflow would take it for a real result";
    if (!name.starts_with("simulated_agg_") || file.path().parent_path().parent_path() != lab.path("out")) continue;
    const Json aggregate = must(read_json_file(file.path()));
    exported.push_back(fmt::format("{} tp{} c{}", dump_json(aggregate["is_multinode"]), dump_json(aggregate["tp"]),
                                   dump_json(aggregate["conc"])));
  }
  EXPECT_THAT(exported, IsSupersetOf({"false tp2 c4", "false tp4 c4", "false tp4 c8", "true tpnull c32"}));
}

}  // namespace srtctl::test
