#include "tests/matrix/project.hpp"

namespace srtctl::test {

class LaterFormat : public MatrixTest {
 protected:
  void multi(const std::string& scenario, std::string_view prefix = "toy") {
    write_matrix(master_entry("many", "multinode: true\nsrt-recipe-dir: toy\n" + scenario, prefix), kLaterRunners);
  }
};

TEST_F(LaterFormat, AnAggregatedWorkerIsAPrefillWithoutADecode) {
  multi(fixed_scenario(
      "{conc-list: [4], num-nodes: 2, worker: {tp: 8, ep: 1, dp-attn: false, additional-settings: [A=1]}}"));
  const Json row = sweep().json().items().at(0);
  EXPECT_EQ(dump_json(row["prefill"]), R"({"num-worker": 1, "tp": 8, "ep": 1, "dp-attn": false, )"
                                       R"("additional-settings": ["A=1"], "pp": 1, "dcp-size": 1, "pcp-size": 1})");
  EXPECT_EQ(row["decode"]["num-worker"], 0);
  EXPECT_FALSE(row["decode"].contains("additional-settings"));
  EXPECT_EQ(row["node-count"], 2);
}

TEST_F(LaterFormat, NodesAreTheRecipesElseWhatTheWorkersFill) {
  space_.write("multi/toy/r.yaml",
               "base:\n  roles: {prefill: {nodes: 2}, decode: {nodes: colocate}}\n"
               "  services: [{type: etcd, placement: {node: dedicated}}, {nodes: 3}, {nodes: 9, enabled: false}]\n"
               "  frontend: {placement: {node: dedicated}}\n"
               "override_apart: {benchmark: {colocate_with_frontend: false}}\nzip_override_z: {name: [a, b]}\n");
  Words items;
  for (const char* selector : {"base", "override_apart", "zip_override_z[1]"})
    items.push_back(fmt::format("{{conc-list: [4], srt-recipe: 'r.yaml:{}', {}}}", selector, kTwoRoles));
  multi(fixed_scenario(join(items, ", ")));
  const Json rows = sweep().json();
  EXPECT_THAT(column(rows, "node-count"), ElementsAre("6", "7", "3"));
  EXPECT_EQ(rows.items()[0]["srt-recipe"], "multi/toy/r.yaml:base");
}

TEST_F(LaterFormat, ARecipeAndItsVariantMustExist) {
  multi(fixed_scenario("{conc-list: [4], srt-recipe: 'r.yaml:override_x', " + kTwoRoles + "}"));
  EXPECT_THAT(sweep().err, HasSubstr("`multi/toy/r.yaml:override_x` does not exist"));
  space_.write("multi/toy/r.yaml", "base: {name: x}\noverride_y: {}\n");
  EXPECT_THAT(sweep().err, HasSubstr("no variant is `override_x`"));
}

TEST_F(LaterFormat, AnAgenticDeploymentGetsAnEvalEvenBelowSixteen) {
  multi(agentic_scenario("{conc-list: [2, 4], " + kTwoRoles + "}"));
  const Json rows = sweep().json();
  EXPECT_THAT(column(rows, "eval-framework"), ElementsAre("null", R"("lm-eval")"));
  EXPECT_THAT(column(rows, "eval-conc"), ElementsAre("null", "4"));
}

TEST_F(LaterFormat, AVendorSuiteRunsAtEveryPointBesideTheOrdinaryEval) {
  multi(agentic_scenario("{conc-list: [2, 32], " + kTwoRoles + "}"), "kimik3");
  const Json rows = sweep().json();
  EXPECT_THAT(column(rows, "eval-framework"), ElementsAre(R"("kimi-vendor")", R"("kimi-vendor")", R"("lm-eval")"));
  EXPECT_THAT(column(rows, "eval-only"), ElementsAre("null", "null", "true"));
  EXPECT_THAT(column(rows, "conc"), ElementsAre("[2]", "[32]", "[32]"));
}

TEST_F(LaterFormat, OfTwoEqualEvalsTheOneWithoutOffloadingRuns) {
  multi(agentic_scenario("{conc-list: [32], kv-offloading: dram, kv-offload-backend: {name: cache}, " + kTwoRoles +
                         "}, {conc-list: [32], " + kTwoRoles + "}"));
  const Json rows = sweep().json();
  EXPECT_THAT(column(rows, "run-eval"), ElementsAre("false", "true"));
  EXPECT_THAT(column(rows, "decode-cpu-dram-gb"), ElementsAre("766", "null"));
}

TEST_F(LaterFormat, TrimmingKeepsTheLowestPointAndItsShapesMark) {
  multi(fixed_scenario("{conc-list: [64], " + kTwoRoles + "}, {conc-list: [8, 4], " + kTwoRoles + "}"));
  const Json trimmed = sweep({"--trim-conc"}).json();
  EXPECT_THAT(column(trimmed, "conc"), ElementsAre("[4]"));
  EXPECT_THAT(column(trimmed, "eval-conc"), ElementsAre("4"));
  EXPECT_THAT(column(sweep({"--smoke"}).json(), "eval-only"), ElementsAre("null", "true"));
}

TEST_F(LaterFormat, AnExperimentNameMustNameOneRow) {
  multi(agentic_scenario("{conc-list: [2, 4], " + kTwoRoles + "}"));
  const auto named = [&](const std::string& name) {
    return space_.srtctl(
        {"matrix", "test-config", "--config-files", "master.yaml", "--config-keys", "m*", "--exp-names", name});
  };
  EXPECT_THAT(column(named("toy_p1x4_d2x4ep4dpa_conc4").json(), "conc"), ElementsAre("[4]"));
  EXPECT_EQ(named("toy").status, 2);
}

TEST_F(LaterFormat, EveryClusterLabelNeedsARecord) {
  write_matrix(master_entry("one", "multinode: false\n" + fixed_scenario("{tp: 1, conc-list: [1]}")),
               "labels: {'cluster:lab-a': [lab_0]}\nclusters: {other: {gpus-per-node: 4}}\n");
  EXPECT_THAT(sweep().err, HasSubstr("`cluster:lab-a` has no record under `clusters`"));
}

}  // namespace srtctl::test
