#pragma once

#include <map>

#include "tests/support/jobs.hpp"
#include "tests/support/lab.hpp"

namespace srtctl::test {

class Sweep : public LabTest {
 protected:
  /// `count` one-node variants, named v0, v1, ...; `faults` gives some of them simulated faults.
  Lab& up(int nodes, int count, const std::map<int, std::string>& faults = {}, const std::string& conf = "") {
    lab_.emplace(nodes, conf);
    write_recipe(count, faults);
    return *lab_;
  }
  void write_recipe(int count, const std::map<int, std::string>& faults) {
    std::string text =
        "schema: 2\nbase:\n  name: sweep\n  model: {path: hf:a/b, container: image, precision: fp8}\n"
        "  resources: {gpu_type: h100, gpus_per_node: 4}\n  frontend: {type: sglang, enable_multiple_frontends: "
        "false}\n"
        "  roles: {agg: {nodes: 1, workers: 1, args: {tp-size: 4}}}\n"
        "  benchmark: {type: sa-bench, isl: 32, osl: 16, concurrencies: [1, 2], num_prompts_mult: 2, num_warmup_mult: "
        "0}\n";
    for (int i = 0; i < count; ++i) {
      text += fmt::format("override_{0:02}: {{name: v{0}, environment: {{OWN_SERVER: v{0}, SRTCTL_SIM: '{1}'}}}}\n", i,
                          faults.contains(i) ? faults.at(i) : "");
    }
    lab_->write("recipe.yaml", text);
  }
  static Words apply(const Words& more = {}) {
    Words words{"apply", "-f", "recipe.yaml", "--simulate"};
    append(words, more);
    return words;
  }

  std::vector<record::Verdict> verdicts() const {
    std::vector<record::Verdict> found;
    for (const Path& job : list_folder(lab_->path("outputs"))) {
      if (auto verdict = record::read_verdict(job / "verdict.json")) found.push_back(*verdict);
    }
    return found;
  }
  /// How often each "name@concurrency" was measured validly.
  std::map<std::string, int> measured() const {
    std::map<std::string, int> counts;
    for (const record::Verdict& verdict : verdicts()) {
      for (const record::Point& point : verdict.points) {
        if (point.valid) ++counts[fmt::format("{}@{}", verdict.name, point.concurrency)];
      }
    }
    return counts;
  }
  std::size_t jobs_ever_queued() const {
    return split_lines(lab_->login({"/usr/bin/squeue", "--noheader", "--states=all"}).out).size();
  }
  std::ptrdiff_t jobs_that_started() const {
    return std::ranges::count_if(verdicts(), [](const record::Verdict& verdict) { return verdict.started_at > 0; });
  }
  /// Makes sbatch run `action`, a line of shell, after its `call`th submission has been accepted.
  void after_sbatch_call(int call, const std::string& action) {
    const Path count = lab_->write("sbatch-calls", "");
    lab_->shadow_program("sbatch", fmt::format("#!/bin/bash\nid=$(/usr/bin/sbatch \"$@\") || exit\necho >>{0}\n"
                                               "if [[ $(wc -l <{0}) == {1} ]]; then {2}; fi\necho \"$id\"\n",
                                               count, call, action));
  }

  std::optional<Lab> lab_;
};

}  // namespace srtctl::test
