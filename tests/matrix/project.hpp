#pragma once

// Small projects for the tests of rows.

#include "tests/support/harness.hpp"

namespace srtctl::test {

/// An entry of a master config; `fields` are further lines of it.
inline std::string master_entry(std::string_view key, std::string_view fields, std::string_view prefix = "toy") {
  return fmt::format(
      "{}:\n  image: registry.example/serve:1\n  model: example/Toy\n  model-prefix: {}\n  precision: fp8\n"
      "  framework: sglang\n  runner: cluster:lab-a\n  {}\n",
      key, prefix, replace_all(fields, "\n", "\n  "));
}

inline std::string fixed_scenario(std::string_view items) {
  return fmt::format("scenarios: {{fixed-seq-len: [{{isl: 8192, osl: 1024, search-space: [{}]}}]}}", items);
}

inline std::string agentic_scenario(std::string_view items) {
  return fmt::format("scenarios: {{agentic-coding: [{{dram-utilization: 0.85, search-space: [{}]}}]}}", items);
}

inline const std::string kTwoRoles =
    "prefill: {num-worker: 1, tp: 4, ep: 1, dp-attn: false}, decode: {num-worker: 2, tp: 4, ep: 4, dp-attn: true}";

inline const std::string kEarlyRunners =
    "labels: {'cluster:lab-a': [lab_0, lab_1]}\n"
    "hardware: {'cluster:lab-a': {available-cpu-dram-mib: 860_160, gpus-per-node: 4}}\n";
inline const std::string kLaterRunners =
    "labels: {'cluster:lab-a': [lab_0, lab_1]}\n"
    "clusters:\n  lab-a:\n    available-cpu-dram-mib: 860_160\n    gpus-per-node: 4\n";

/// The value of `key` in each row, as JSON.
inline Words column(const Json& rows, std::string_view key) {
  Words values;
  for (const Json& row : rows.items()) values.push_back(dump_json(row[key], {.compact = true}));
  return values;
}

/// The arguments that print the plans of the rows that `selection` chooses.
inline Words matrix_dry_run(const Words& selection) {
  return joined(joined({"matrix", "apply"}, selection), {"--dry-run", "--json"});
}

/// The first step of a printed plan that has this role, or null.
inline Json step_of(const Json& plan, std::string_view role) {
  for (const Json& step : plan["steps"].items()) {
    if (step["role"] == role) return step;
  }
  return {};
}

class MatrixTest : public Test {
 protected:
  void write_matrix(const std::string& master, const std::string& runners) {
    space_.write(".srtctl.yaml", "master_configs: [master.yaml]\nrecipes: multi\nsingle_node_recipes: single\n");
    space_.write("master.yaml", master);
    space_.write("configs/runners.yaml", runners);
  }
  Outcome sweep(const Words& more = {}) const {
    Words words{"matrix", "full-sweep", "--config-files", "master.yaml"};
    append(words, more);
    return space_.srtctl(words);
  }

  Workspace space_;
};

}  // namespace srtctl::test
