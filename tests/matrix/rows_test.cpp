#include "tests/matrix/project.hpp"

namespace srtctl::test {

class Rows : public MatrixTest {
 protected:
  void single(const std::string& scenario) {
    write_matrix(master_entry("one", "multinode: false\n" + scenario), kEarlyRunners);
  }
  void multi(const std::string& scenario) {
    write_matrix(master_entry("many", "multinode: true\n" + scenario), kEarlyRunners);
  }
};

TEST_F(Rows, ArePrintedAsWorkflowsExpectThem) {
  single(fixed_scenario("{tp: 4, conc-list: [16], router: {name: café, version: '1'}}"));
  EXPECT_EQ(sweep().out,
            R"([{"image": "registry.example/serve:1", "model": "example/Toy", "model-prefix": "toy", )"
            R"("precision": "fp8", "framework": "sglang", "runner": "cluster:lab-a", "isl": 8192, "osl": 1024, )"
            R"("tp": 4, "pp": 1, "dcp-size": 1, "pcp-size": 1, "conc": 16, "max-model-len": 9472, "ep": 1, )"
            R"("dp-attn": false, "spec-decoding": "none", "exp-name": "toy_8k1k", "disagg": false, )"
            R"("run-eval": true, "router": {"name": "caf\u00e9", "version": "1"}}])"
            "\n");
}

TEST_F(Rows, BoundsMoveARangeButOnlyFilterAList) {
  single(fixed_scenario("{tp: 4, conc-start: 3, conc-end: 50}"));
  EXPECT_THAT(column(sweep().json(), "conc"), ElementsAre("3", "6", "12", "24", "48", "50"));
  EXPECT_THAT(column(sweep({"--min-conc", "5", "--max-conc", "30"}).json(), "conc"),
              ElementsAre("5", "10", "20", "30"));
  EXPECT_THAT(column(sweep({"--step-size", "9223372036854775807"}).json(), "conc"), ElementsAre("3", "50"));
  multi(fixed_scenario("{conc-list: [8, 64], " + kTwoRoles + "}"));
  EXPECT_THAT(column(sweep({"--min-conc", "9"}).json(), "conc"), ElementsAre("[64]"));
  EXPECT_THAT(column(sweep({"--max-conc", "2"}).json(), "conc"), ElementsAre("[2]"));
}

TEST_F(Rows, EvalsGoToTheHighestAndTheMiddleConcurrency) {
  single(fixed_scenario("{tp: 4, conc-list: [8, 16, 32, 64, 128]}"));
  EXPECT_THAT(column(sweep({"--evals-only"}).json(), "conc"), ElementsAre("64", "128"));
  multi(fixed_scenario("{conc-list: [64, 4], " + kTwoRoles + "}, {conc-list: [8], " + kTwoRoles + "}"));
  EXPECT_THAT(column(sweep().json(), "eval-conc"), ElementsAre("64", "null"));
  EXPECT_THAT(column(sweep({"--all-evals"}).json(), "conc"), ElementsAre("[4,8,64]"));
}

TEST_F(Rows, TheMemoryBudgetIsAWorkersShareOfItsNode) {
  single(agentic_scenario("{tp: 2, conc-list: [6], kv-offloading: dram, kv-offload-backend: {name: cache}}"));
  const Json row = sweep().json().items().at(0);
  EXPECT_EQ(row["total-cpu-dram-gb"], 383);
  EXPECT_EQ(row["exp-name"], "toy_tp2_conc6_kvdram-cache");
}

TEST_F(Rows, TheTableCountsGpus) {
  multi(fixed_scenario("{conc-list: [8], " + kTwoRoles + "}"));
  EXPECT_THAT(sweep({"--table", "--runner-node-filter", "lab_"}).out,
              AllOf(HasSubstr("1P tp4 + 2D tp4 ep4 dpa"), HasSubstr("2 jobs, 24 GPUs in all, at most 12 in one")));
}

TEST_F(Rows, WhatWouldRunWithOtherSettingsThanWrittenIsRefused) {
  for (const auto& [item, message] : std::vector<std::pair<std::string, std::string>>{
           {"tp: 4, conc-list: [1], dp_attn: true", "did you mean `dp-attn`?"},
           {"tp: '8', conc-list: [1]", "remove the quotes"},
           {"tp: 4, conc-list: [], conc-start: 1, conc-end: 2", "either values in `conc-list`"},
           {"tp: 4, dcp-size: 3, conc-list: [1]", "must divide `tp`"},
           {"tp: 99999999999, conc-list: [1]", "at most 1000000000"},
           {"tp: 4, conc-list: [1], srt-recipe: ../x.yaml", "without `.` or `..`"}}) {
    single(fixed_scenario("{" + item + "}"));
    const Outcome refused = sweep();
    EXPECT_EQ(refused.status, 1) << item;
    EXPECT_EQ(refused.out, "");
    EXPECT_THAT(refused.err, AllOf(HasSubstr("master.yaml:9:"), HasSubstr("`one`"), HasSubstr(message)));
  }
}

TEST_F(Rows, EveryFaultyEntryIsReported) {
  write_matrix(master_entry("first", "multinode: maybe") + master_entry("second", "multinode: true"), kEarlyRunners);
  EXPECT_THAT(sweep().err, AllOf(HasSubstr("`first`: `multinode` must be"), HasSubstr("`second`: the entry needs")));
}

TEST_F(Rows, BadUsageIsFoundBeforeAnyFileIsRead) {
  EXPECT_EQ(sweep({"--no-evals", "--all-evals"}).status, 2);
  EXPECT_EQ(sweep({"--smoke", "--trim-conc"}).status, 2);
  EXPECT_EQ(sweep({"--step-size", "1"}).status, 2);
  EXPECT_EQ(sweep().status, 1);
}

}  // namespace srtctl::test
